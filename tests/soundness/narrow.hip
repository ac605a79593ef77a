/* Every decoy again, with siblings whose sizes are 16 bits wide: they fail where a full run takes
 * milliseconds. */
#define DECOYS_IN_16_BITS
#include "../decoys/addresses.hip"
#include "../decoys/casts.hip"
#include "../decoys/hand_overs.hip"
#include "../decoys/launches.hip"
#include "../decoys/sums.hip"
#include "../decoys/wraps.hip"
