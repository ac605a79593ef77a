/* The random changes from which cases are made. None of them settles the draft. */
#ifndef BRINK_SEARCH_MOVES_H
#define BRINK_SEARCH_MOVES_H

#include "search/draft.h"

/* Gives every field a new value, with small sizes. */
void move_everything(draft *work, random_stream *random);

/* Changes one field, list or layout. */
void move_something(draft *work, random_stream *random);

/* Changes the seed, and sometimes a choice: other data, other sampled blocks, or a sibling kernel, at the
 * same sizes. */
void move_variant(draft *work, random_stream *random);

/* Makes one size an ordinary large one, such as a row length or a batch. */
void move_size_up(draft *work, random_stream *random);

/* Makes one of the largest sizes or strides much smaller. */
void move_size_down(draft *work, random_stream *random);

/* Takes an entry out of a list, if one may be shorter. */
void move_list_down(draft *work, random_stream *random);

/* Gives a tensor a new layout, among those that it may have. */
void move_tensor_layout(draft *work, random_stream *random, int tensor);

/* Gives one tensor, or all of them alike, a new layout. */
void move_layout(draft *work, random_stream *random);

/* Makes every tensor dense, or gives them layouts that are likely to be strided. */
void move_layouts_to(draft *work, random_stream *random, layout_class layout);

/* Sets the integers that go with an entry to the ends of their ranges, or leaves them. */
void move_siblings_to_ends(draft *work, random_stream *random, knob entry);

/* Gives a list the allowed length that is nearest to `length`. */
void move_length(draft *work, random_stream *random, int field, int length);

/* A value on a limit, or an element, a tile or a long way from one. A `giant` limit is 2^31 or more. */
int64_t random_target(random_stream *random, bool giant);

/* The position of one of a mask's bits, which must have one. */
int random_bit(random_stream *random, uint64_t mask);

#endif
