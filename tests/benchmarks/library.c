// Reads the named files through libcheckread, and prints how many checks it accepted.
#include "pipeline/checkread.h"

#include <stdio.h>

int main(int argc, char **argv) {
    checkread_error error;
    checkread_reader *reader = checkread_open(nullptr, &error);
    bool ok = reader;
    int accepted = 0;
    for (int i = 1; ok && i < argc; i++) {
        checkread_result result;
        ok = checkread_read_file(reader, argv[i], &result, &error);
        if (!ok) {
            break;
        }
        for (int k = 0; k < result.count; k++) {
            accepted += result.items[k].decision == CHECKREAD_ACCEPT;
        }
        checkread_result_free(&result);
    }
    checkread_close(reader);
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("%d\n", accepted);
    return 0;
}
