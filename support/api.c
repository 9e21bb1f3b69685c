#include "support/support.h"

__attribute__((visibility("default"))) const par_support_api par_support_1 = {
    timers_start, timers_stop, checkpoint_restore, checkpoint_save, checkpoint_discard};
