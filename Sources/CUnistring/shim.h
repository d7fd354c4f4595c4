// First, so that libunistring's own integer types do not leak into the C library's headers.
#include <stdlib.h>

#include <unicase.h>
#include <unictype.h>
#include <uninorm.h>
#include <unistr.h>

// Swift cannot import these macros, which take the address of an incomplete type.
static inline uninorm_t unistring_nfc(void) { return UNINORM_NFC; }
static inline uninorm_t unistring_nfkc(void) { return UNINORM_NFKC; }
static inline uninorm_t unistring_nfkd(void) { return UNINORM_NFKD; }
