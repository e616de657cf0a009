// A score sheet as text, as JSON and as a page.
#ifndef PIPELINE_CLI_EVAL_FORMATS_H
#define PIPELINE_CLI_EVAL_FORMATS_H

#include "pipeline/train/score_sheet.h"

#include <stdio.h>

typedef struct {
    const cr_score_sheet *sheet;
    const cr_reader *reader;
    const cr_example *const *examples;
} cli_evaluation;

// The tables and remarks, as plain text or as HTML.
void cli_eval_tables(FILE *out, const cli_evaluation *evaluation, bool html);
// False if memory runs out or the write fails.
bool cli_eval_json(FILE *out, const cli_evaluation *evaluation);
// `evaluation` is a cli_evaluation. Reads the mistaken examples again, for their pictures.
void cli_eval_page(FILE *out, void *evaluation);

#endif
