/* A second opinion on sampled times. The few calls that were clocked at random tell how long the
 * others took, though not exactly, and nothing of rare long calls. So that counts only as far as
 * the sampler saw too little, and is otherwise a check on it. */
#ifndef SELPROF_CLI_MODEL_EXTRAPOLATION_H
#define SELPROF_CLI_MODEL_EXTRAPOLATION_H

#include "cli/model/costs.h"
#include "cli/model/outcome.h"

/* Two standard deviations give 95% confidence. */
#define ERROR_SAMPLING_DEVIATIONS 2

/* The sampling error of a time with this variance, at so much running time between samples. */
double sampling_error(double squares, double gap);

/* The running time, in ticks, that one sample of the stack stands for; 0 without a sampler. */
double sampling_gap(const struct profile *profile, const struct profile_stack *stack);

/* Compares both opinions for each function of the profile. The caller frees the table. */
GHashTable *extrapolation_compare(const struct profile *profile,
                                  const struct calibration *calibration);

/* Corrects the outcomes' times by that table, and sets their sampling terms. */
void extrapolation_apply(GHashTable *comparisons, const struct profile *profile,
                         const struct profile_stack *stack, struct outcome *outcomes);

#endif
