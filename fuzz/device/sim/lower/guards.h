/* Comparisons of a size with a limit. */
#ifndef BRINK_DEVICE_SIM_LOWER_GUARDS_H
#define BRINK_DEVICE_SIM_LOWER_GUARDS_H

#include "lower.h"

void watch_guard(value test); /* a comparison or a switch */

#endif
