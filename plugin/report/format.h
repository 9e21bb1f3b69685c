/* What the plugin and par-report agree on, beyond the keys in doc/reports.md. */
#ifndef LIBPAR_REPORT_FORMAT_H
#define LIBPAR_REPORT_FORMAT_H

#define REPORT_FORMAT "libpar-report"
#define REPORT_SUFFIX ".par.json"
enum { REPORT_VERSION = 1 };

#endif
