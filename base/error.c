#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

bool cr_fail(cr_error *error, const char *format, ...) {
    if (error) {
        cr_error written; // The old message may be one of the arguments.
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(written.message, sizeof written.message, format, arguments);
        va_end(arguments);
        *error = written;
    }
    return false;
}
