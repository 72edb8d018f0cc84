// Takes libFuzzer's place in a normal build, and feeds one target its kept inputs.
#include "tests/fuzz/fuzz.h"

#include <glob.h>
#include <sys/stat.h>

static int replay(const char *path) {
    FILE *file = fopen(path, "rbe");
    if (!file) return -1;
    struct stat status = {0};
    fstat(fileno(file), &status);
    // Exactly its size, so that a sanitizer sees a read past the end.
    const size_t size = (size_t)status.st_size;
    uint8_t *input = malloc(size ? size : 1);
    const int result = input && fread(input, 1, size, file) == size ? 0 : -1;
    fclose(file);
    if (result == 0) LLVMFuzzerTestOneInput(input, size);
    free(input);
    return result;
}

int main(int count, char **arguments) {
    glob_t inputs;
    if (count != 2 || glob(arguments[1], 0, NULL, &inputs) != 0) {
        fprintf(stderr, "usage: %s PATTERN, which must match at least one input\n", arguments[0]);
        return EXIT_FAILURE;
    }
    int status = EXIT_SUCCESS;
    for (size_t i = 0; i < inputs.gl_pathc; i++) {
        fprintf(stderr, "%s\n", inputs.gl_pathv[i]);
        if (replay(inputs.gl_pathv[i]) == 0) continue;
        perror(inputs.gl_pathv[i]);
        status = EXIT_FAILURE;
    }
    globfree(&inputs);
    return status;
}
