// What the locator tells apart: kinds of line and kinds of page. Each is an output channel, so
// the order is part of the model format.
#ifndef PIPELINE_STAGES_KINDS_H
#define PIPELINE_STAGES_KINDS_H

typedef enum {
    CR_LINE_COURTESY,
    CR_LINE_LEGAL,
    CR_LINE_LEGAL_SECOND, // where the words run on to a second line
    CR_LINE_DATE,
    CR_LINE_PAYEE,
    CR_LINE_MICR,
    CR_LINE_SIGNATURE,
    CR_LINE_OTHER, // writing that must not be read: check number, memo, account stamp
    CR_LINE_KINDS
} cr_line_kind;

typedef enum {
    CR_PAGE_US,
    CR_PAGE_CANADA,
    CR_PAGE_INDIA,
    CR_PAGE_UPSIDE_DOWN, // a front, turned by 180 degrees
    CR_PAGE_BACK,
    CR_PAGE_NO_CHECK,
    CR_PAGE_KINDS
} cr_page_kind;

#endif
