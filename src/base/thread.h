/* Threads that work in the background of a game. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

struct thread {
    pthread_t id;
    void (*run)(void *);
    void *argument;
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

/* How many processors this process may run on. */
size_t processor_count(void);
