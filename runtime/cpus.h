/* How many threads may compute. A limit on the address space lowers both counts. */
#ifndef LIBPAR_RUNTIME_CPUS_H
#define LIBPAR_RUNTIME_CPUS_H

/* PAR_THREADS, or 0 unless that is a positive number. */
unsigned cpus_requested(void);
/* What affinity and the cgroup's quota allow. */
unsigned cpus_available(void);

#endif
