// First, so that libunistring's own integer types do not leak into the C library's headers.
#include <stdlib.h>

#include <unictype.h>
#include <uninorm.h>
#include <unistr.h>

// Swift cannot import this macro, which takes the address of an incomplete type.
static inline uninorm_t unistring_nfkc(void) { return UNINORM_NFKC; }
