/* Makes a planted bug and its fixed twin from one body. docs/zoo.md is the guide. */
#ifndef BRINK_TESTS_ZOO_ZOO_H
#define BRINK_TESTS_ZOO_ZOO_H

#include <brink.h>

#include <type_traits>

/* The type that the bug has where its twin has int64_t. */
template <bool planted, class Narrow> using narrow_if = std::conditional_t<planted, Narrow, int64_t>;

/* Registers name<true> as "op/name" and name<false> as "op/name_fixed". */
#define ZOO_PAIR(op, name, preconditions)                                                                    \
    BRINK_TARGET(#op "/" #name, name<true>, preconditions);                                                  \
    BRINK_TARGET(#op "/" #name "_fixed", name<false>, preconditions)

#endif
