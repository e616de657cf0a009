// The characters that the recognizers tell apart. Inside, a character is one byte: ASCII, or a
// raised digit. Currency signs, rules, underlines and the denominator under stacked cents are ink
// that is no character.
#ifndef PIPELINE_STAGES_ALPHABET_H
#define PIPELINE_STAGES_ALPHABET_H

enum {
    CR_RAISED_ZERO = 0x10, // to 0x19: digits written small and high, as cents are
    CR_STRUCK = '~',       // a character or word that is scribbled out
};

#define CR_WRITING_ALPHABET                                                                        \
    "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"                               \
    "\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19 .,-/=*#&+':;()\"?!%~"

// Transit, amount, on-us and dash follow the digits.
#define CR_MICR_ALPHABET "0123456789TAUD"

// Grammars see only lower case.
static inline int cr_lower_case(int character) {
    return character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character;
}

#endif
