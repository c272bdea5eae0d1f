/* Threads that work in the background of a game, and their locks. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Locks and conditions start as these values, and need no freeing. */
#ifdef _WIN32
typedef void *system_thread, *system_lock, *system_condition;
#define LOCK_INITIAL NULL
#define CONDITION_INITIAL NULL
#else
#include <pthread.h>
typedef pthread_t system_thread;
typedef pthread_mutex_t system_lock;
typedef pthread_cond_t system_condition;
#define LOCK_INITIAL PTHREAD_MUTEX_INITIALIZER
#define CONDITION_INITIAL PTHREAD_COND_INITIALIZER
#endif

enum {
    THREAD_STACK_BYTES = 8 << 20
};

struct thread {
    system_thread id;
    void (*run)(void *);
    void *argument;
};

struct lock {
    system_lock own;
};

struct condition {
    system_condition own;
};

/* The thread never interrupts another when it wakes. It does get a fair share of the processor,
 * because the game may be blocked on its work while other programs are busy. It leaves signals to
 * the game's own threads. `thread` must stay where it is until thread_join. False if the system has
 * no thread to give. */
bool thread_start(struct thread *thread, void (*run)(void *), void *argument);
void thread_join(struct thread *thread);

/* Has the calling thread run `clean_up` when it ends, in place of any that it was given before.
 * Does nothing on a thread that thread_start did not make. */
void thread_on_exit(void (*clean_up)(void));

/* Has these called around every `fork`, on a system that has it. */
void thread_on_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void));

/* How many processors this process may run on. */
size_t processor_count(void);

/* A thread must not take a lock that it holds. */
void lock_take(struct lock *lock);
void lock_release(struct lock *lock);

/* Both release the lock while they sleep, and may return early. */
void condition_wait(struct condition *condition, struct lock *lock);
void condition_wait_for(struct condition *condition, struct lock *lock, double seconds);

void condition_wake_all(struct condition *condition);
