// Puts a file's bytes into the program.
#ifndef BASE_EMBED_H
#define BASE_EMBED_H

// Defines `name`, aligned to 64 bytes, and `name_end`, which points at a NUL after the last byte.
// `path` is from the project's root; the Makefile must list it as a prerequisite of the object.
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is a declarator
#define CR_EMBED(name, path)                                                                       \
    __asm__(".pushsection .rodata\n"                                                               \
            ".balign 64\n"                                                                         \
            ".globl " #name ", " #name "_end\n"                                                    \
            ".hidden " #name ", " #name "_end\n" #name ":\n"                                       \
            ".incbin \"" path "\"\n" #name "_end:\n"                                               \
            ".byte 0\n"                                                                            \
            ".popsection");                                                                        \
    __attribute__((visibility("hidden"))) extern const char name[], name##_end[]
// NOLINTEND(bugprone-macro-parentheses)

#endif
