#include "base/thread.h"

#include <sched.h>
#include <signal.h>
#include <unistd.h>

static _Thread_local void (*run_on_exit)(void);

static void *run_thread(void *argument) {
    const struct thread *thread = argument;
    pthread_setname_np(pthread_self(), "resman");
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &(struct sched_param){0});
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
    cpu_set_t allowed;
    bool is_known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    return (size_t)(is_known ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN));
}
