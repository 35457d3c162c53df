/* Keeping tail calls, on which a program may depend for its stack.
 *
 * An exit after a call makes it an ordinary one. That is wanted at first, since the time of
 * `return expensive();` belongs to its function. So each call that could be part of a cycle of
 * tail calls gets a second version behind a tail_choice, in which the placeholders come before it.
 * abi/probe.h says when the runtime takes that one. It is dropped again unless GCC has made a jump
 * or a loop of it. */
#ifndef SELPROF_PLUGIN_LOWER_TAIL_CALLS_H
#define SELPROF_PLUGIN_LOWER_TAIL_CALLS_H

#include "plugin/support/gcc.h"

/* Each of these comes just before the pass of GCC's that handles such calls. */
unsigned split_tail_recursion(function *body);
unsigned split_tail_calls(function *body);
unsigned split_musttail_calls(function *body);

/* This comes just after each, and drops the versions that have not become jumps. */
unsigned judge_tail_calls(function *body);

/* The kept_call placeholder that belongs to a tail_choice; or null. */
gimple *kept_call_of(const gimple *choice);

/* When the function is optimised: note whether a cycle of tail calls can pass through it. */
void note_tail_calls(function *body);

#endif
