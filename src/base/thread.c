#include "base/thread.h"

#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    LOWEST_PRIORITY = 19
};

static _Thread_local void (*run_on_exit)(void);

static void *run_thread(void *argument) {
    const struct thread *thread = argument;
    pthread_setname_np(pthread_self(), "resman");
    setpriority(PRIO_PROCESS, 0, LOWEST_PRIORITY); /* which Linux keeps for each thread */
    thread->run(thread->argument);
    if (run_on_exit)
        run_on_exit();
    return NULL;
}

bool thread_start(struct thread *thread, void (*run)(void *), void *argument) {
    thread->run = run;
    thread->argument = argument;
    /* A thread begins with the signal mask of the one that starts it. A crash must still reach the
     * game's handler. */
    sigset_t blocked, before;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGFPE);
    sigdelset(&blocked, SIGILL);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    bool has_started = pthread_create(&thread->id, NULL, run_thread, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return has_started;
}

void thread_join(struct thread *thread) {
    pthread_join(thread->id, NULL);
}

void thread_on_exit(void (*clean_up)(void)) {
    run_on_exit = clean_up;
}

size_t processor_count(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 1 ? (size_t)count : 1;
}
