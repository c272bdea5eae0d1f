#include "os/thread.h"

#include "os/stack.h"

#include <math.h>
#include <sched.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

static _Thread_local void (*run_on_exit)(void);

static void *run_thread(void *argument) {
    const struct thread *thread = argument;
#ifdef __APPLE__
    pthread_setname_np("resman");
#else
    pthread_setname_np(pthread_self(), "resman");
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &(struct sched_param){0});
#endif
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
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    bool has_started = pthread_create(&thread->id, &attributes, run_thread, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return has_started;
}

void thread_join(struct thread *thread) {
    pthread_join(thread->id, NULL);
}

void thread_on_exit(void (*clean_up)(void)) {
    run_on_exit = clean_up;
}

void thread_on_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void)) {
    pthread_atfork(before, in_parent, in_child);
}

void os_find_stack(uintptr_t *low, uintptr_t *high) {
#ifdef __APPLE__
    *high = (uintptr_t)pthread_get_stackaddr_np(pthread_self());
    *low = *high - pthread_get_stacksize_np(pthread_self());
#else
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0)
        return;
    void *start = NULL;
    size_t size = 0;
    pthread_attr_getstack(&attributes, &start, &size);
    pthread_attr_destroy(&attributes);
    *low = (uintptr_t)start;
    *high = *low + size;
#endif
}

size_t processor_count(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (size_t)CPU_COUNT(&allowed);
#endif
    return (size_t)sysconf(_SC_NPROCESSORS_ONLN);
}

void lock_take(struct lock *lock) {
    pthread_mutex_lock(&lock->own);
}

void lock_release(struct lock *lock) {
    pthread_mutex_unlock(&lock->own);
}

void condition_wait(struct condition *condition, struct lock *lock) {
    pthread_cond_wait(&condition->own, &lock->own);
}

/* It waits a second at most, so that little harm is done if someone sets the clock. */
void condition_wait_for(struct condition *condition, struct lock *lock, double seconds) {
    const long second = 1000000000;
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += (long)(fmin(fmax(seconds, 0), 1) * (double)second);
    until.tv_sec += until.tv_nsec / second;
    until.tv_nsec %= second;
    pthread_cond_timedwait(&condition->own, &lock->own, &until);
}

void condition_wake_all(struct condition *condition) {
    pthread_cond_broadcast(&condition->own);
}
