/* What the user's rules vouch for about a loop's memory. */
#ifndef LIBPAR_PLAN_WORD_H
#define LIBPAR_PLAN_WORD_H

#include "plan/plan.h"

bool word_is_given(const plan *site);
/* Whether the two are taken not to meet across iterations. The word settles only what is in doubt: exact
   addresses are compared as ever. */
bool word_waives(const plan *site, const site_access *a, const site_access *b);
/* Likewise for a load in the loop's test, which every iteration makes. */
bool word_spares_load(const plan *site, const site_access *write, occurrence load);
/* Whether the access goes through a pointer that a rule names as private. */
bool word_makes_private(const plan *site, const site_access *made);
/* The name by which a rule could say so, or NULL. */
const char *word_pointer_name(const plan *site, const site_access *made);

#endif
