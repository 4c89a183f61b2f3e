/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * Gives Linux's headers the target's byte order rather than the host's.
 */

#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#include <linux/byteorder/big_endian.h>
#else
#include <linux/byteorder/little_endian.h>
#endif
