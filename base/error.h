// Why a call failed, in words for the user.
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

typedef struct checkread_error cr_error;

#ifndef CHECKREAD_ERROR_DEFINED
#define CHECKREAD_ERROR_DEFINED
struct checkread_error {
    char message[512];
};
#endif

// Sets the message and returns false, for `return cr_fail(...)`. `error` may be nullptr.
[[gnu::format(printf, 2, 3)]] bool cr_fail(cr_error *error, const char *format, ...);

#endif
