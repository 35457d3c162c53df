/* What the probes cost on this machine, for the report's error figures and for throttling. */
#ifndef SELPROF_RUNTIME_HOSTED_CALIBRATION_H
#define SELPROF_RUNTIME_HOSTED_CALIBRATION_H

/* With the lock held: time each kind of probe for about a microsecond, into the header. */
__attribute__((visibility("hidden"))) void selprof_calibrate(void);

#endif
