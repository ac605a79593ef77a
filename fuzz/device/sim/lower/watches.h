/* What check_integers watches, beside arithmetic. */
#ifndef BRINK_DEVICE_SIM_LOWER_WATCHES_H
#define BRINK_DEVICE_SIM_LOWER_WATCHES_H

#include "lower.h"

/* integers.c: the site to blame for what an instruction loses, for use at the builder's position. */
value blamed_site(value instruction);

/* guards.c: a comparison or a switch. */
void watch_guard(value test);

/* hints.c */
void watch_conversion(value conversion); /* of an integer to a float */
void watch_remainder(value difference);

#endif
