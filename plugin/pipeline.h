/* Everything between lifting and lowering. */
#ifndef LIBPAR_PIPELINE_H
#define LIBPAR_PIPELINE_H

#include "ir/draft.h"
#include "plan/options.h"
#include "report/remark.h"
#include "summary/loan.h"

void pipeline_run(ir_unit *unit, const options *settings, const loan *taken, draft *code, remarks *said);

#endif
