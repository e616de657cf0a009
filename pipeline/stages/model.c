#include "pipeline/stages/model.h"

#include "base/common.h"
#include "fst/openfst.h"
#include "pipeline/stages/alphabet.h"
#include "pipeline/stages/hmm.h"
#include "pipeline/stages/locate.h"

#include <stdio.h>
#include <stdlib.h>

const char *const cr_grammar_names[CR_GRAMMAR_KINDS] = {
    "courtesy", "legal", "date_us", "date_canada", "date_india", "digits", "micr", "text"};

enum { MAX_LINE_HEIGHT = 96, MAX_SPAN = 24 };

#define WORDS_IN(type) ((int)(sizeof(type) / sizeof(int32_t)))

typedef struct {
    char text[NN_MAX_NAME];
} name;

static name dotted(const char *prefix, const char *suffix) {
    name joined;
    snprintf(joined.text, sizeof joined.text, "%.24s.%.20s", prefix, suffix);
    return joined;
}

static bool get_net(const nn_archive *archive, const char *net_name, int inputs,
                    nn_weights *weights, nn_net *net) {
    int words;
    const nn_layer_spec *specs = nn_archive_find(archive, net_name, NN_INT32, &words);
    return specs &&
           nn_net_build(net, net_name, specs, words / WORDS_IN(nn_layer_spec), inputs, weights);
}

// Whether the net maps an input of this size to that output, and one twice as wide likewise.
static bool maps(const nn_net *net, int width, int height, int to_width, int to_height) {
    int wider = 2 * width;
    for (int i = 0; i < net->count && width && height; i++) {
        width = nn_axis_outputs(net->layers[i].spec.x, width);
        wider = nn_axis_outputs(net->layers[i].spec.x, wider);
        height = nn_axis_outputs(net->layers[i].spec.y, height);
    }
    return width == to_width && wider == 2 * to_width && height == to_height;
}

static bool is_pointwise(const nn_net *net) {
    bool pointwise = true;
    for (int i = 0; i < net->count; i++) {
        const nn_layer_spec *spec = &net->layers[i].spec;
        pointwise &= spec->x.size * spec->y.size * spec->x.stride * spec->y.stride == 1;
    }
    return pointwise;
}

static bool get_recognizer(const nn_archive *archive, const char *script, const char *alphabet,
                           nn_weights *weights, cr_recognizer *recognizer) {
    int words;
    const cr_line_shape *shape =
        nn_archive_find(archive, dotted(script, "shape").text, NN_INT32, &words);
    if (words != WORDS_IN(cr_line_shape) || shape->size < 4 || shape->size > shape->height ||
        shape->height > MAX_LINE_HEIGHT || shape->max_span < 1 || shape->max_span > MAX_SPAN ||
        !get_net(archive, dotted(script, "trunk").text, 1, weights, &recognizer->trunk) ||
        !maps(&recognizer->trunk, CR_COLUMN_PIXELS, shape->height, 1, 1) ||
        !maps(&recognizer->trunk, CR_COLUMN_PIXELS * 4096, shape->height, 4096, 1) ||
        recognizer->trunk.output_channels % 3 || weights->count == NN_MAX_PARAMETERS) {
        return false;
    }
    int features = recognizer->trunk.output_channels / 3;
    recognizer->shape = *shape;
    recognizer->alphabet = alphabet;
    recognizer->lengths = nn_weights_add(weights, script, "lengths", 1, shape->max_span * features);
    return get_net(archive, dotted(script, "scorer").text, features, weights,
                   &recognizer->scorer) &&
           get_net(archive, dotted(script, "classifier").text, features, weights,
                   &recognizer->classifier) &&
           is_pointwise(&recognizer->scorer) && is_pointwise(&recognizer->classifier) &&
           recognizer->scorer.output_channels == 2 &&
           recognizer->classifier.output_channels == (int)strlen(alphabet);
}

typedef struct {
    int node_count, arc_count;
    const fst_arc *arcs;
    const float *finals;
} graph_view;

// Copies a graph that may come from a damaged file. Arcs that read nothing must form no loop.
static bool copy_graph(const graph_view *from, fst_graph *copy, cr_arena *arena) {
    if (from->node_count < 1 || from->node_count > FST_MAX_GRAMMAR_NODES ||
        from->arc_count > FST_MAX_GRAMMAR_ARCS) {
        return false;
    }
    fst_builder builder = {.arena = arena};
    builder.graph.arcs = CR_TAKE(arena, fst_arc, builder.arc_capacity = from->arc_count);
    bool sound = true;
    for (int node = 0; node < from->node_count; node++) {
        sound &= from->finals[node] == FST_NEVER || fabsf(from->finals[node]) < 1e4F;
        fst_add_node(&builder, from->finals[node]);
    }
    for (int i = 0; i < from->arc_count; i++) {
        fst_arc arc = from->arcs[i];
        sound &= (unsigned)arc.from < (unsigned)from->node_count &&
                 (unsigned)arc.to < (unsigned)from->node_count &&
                 (unsigned)arc.input < FST_LABELS && (unsigned)arc.output < FST_LABELS &&
                 fabsf(arc.weight) < 1e4F;
        fst_add_arc(&builder, arc);
    }
    if (sound) {
        *copy = fst_finish(&builder);
    }
    return sound && !fst_has_silent_loop(copy, arena);
}

// With no nodes if the archive has none.
static graph_view find_graph(const nn_archive *archive, const char *prefix) {
    int words;
    graph_view stored;
    stored.arcs = nn_archive_find(archive, dotted(prefix, "arcs").text, NN_INT32, &words);
    stored.finals =
        nn_archive_find(archive, dotted(prefix, "finals").text, NN_FLOAT32, &stored.node_count);
    stored.arc_count = words / WORDS_IN(fst_arc);
    return stored;
}

static bool get_grammar(const nn_archive *archive, const char *prefix, const cr_grammar *fresh,
                        nn_weights *weights, cr_grammar *grammar) {
    int checksums;
    graph_view stored = find_graph(archive, prefix);
    const int32_t *checksum =
        nn_archive_find(archive, dotted(prefix, "source").text, NN_INT32, &checksums);
    bool kept = checksums == 1 && (!fresh || fresh->source_checksum == *checksum);
    if (!kept && fresh) {
        const fst_graph *graph = &fresh->written;
        stored = (graph_view){graph->node_count, graph->arc_count, graph->arcs, graph->finals};
    }
    if ((!kept && !fresh) || weights->count + 2 > NN_MAX_PARAMETERS ||
        !copy_graph(&stored, &grammar->written, &weights->memory)) {
        return false;
    }
    grammar->source_checksum = kept ? *checksum : fresh->source_checksum;
    grammar->graph = grammar->written;
    grammar->graph.arcs = CR_TAKE(&weights->memory, fst_arc, grammar->written.arc_count);
    grammar->learned = nn_weights_add(weights, prefix, "learned", 1, grammar->written.arc_count);
    grammar->garbage = nn_weights_add(weights, prefix, "garbage", 1, CR_GARBAGE_WEIGHTS);
    if (!kept) {
        memcpy(grammar->garbage->values, fresh->garbage->values,
               sizeof(float) * CR_GARBAGE_WEIGHTS);
    }
    return !kept ||
           (nn_archive_get(archive, grammar->learned) && nn_archive_get(archive, grammar->garbage));
}

bool cr_model_add_hmm(cr_model *model) {
    cr_recognizer *digits = &model->digits;
    digits->is_hmm = true;
    digits->alphabet = CR_HMM_ALPHABET;
    return nn_net_build(&digits->scorer, "hmm", &(nn_layer_spec)NN_LINEAR(CR_HMM_EMISSIONS, 0), 1,
                        digits->trunk.output_channels, &model->weights);
}

// Returns the name of the part that is missing or unsound, or nullptr.
static const char *assemble(cr_model *model, const nn_archive *archive, const cr_grammar *grammars,
                            bool blank) {
    nn_weights *weights = &model->weights;
    model->decision = nn_weights_add(weights, "decision", "weights", 1, CR_DECISION_WEIGHTS);
    if (!get_net(archive, "locator", 1, weights, &model->locator) ||
        model->locator.output_channels != CR_LOCATOR_CHANNELS ||
        !maps(&model->locator, CR_LOCATOR_WIDTH, CR_LOCATOR_HEIGHT, CR_CELLS_ACROSS,
              CR_CELLS_DOWN)) {
        return "the locator";
    }
    if (!get_recognizer(archive, "writing", CR_WRITING_ALPHABET, weights, &model->writing) ||
        !get_recognizer(archive, "micr", CR_MICR_ALPHABET, weights, &model->micr)) {
        return "a recognizer";
    }
    int count;
    model->digits = model->writing;
    if (nn_archive_find(archive, "hmm.0.bias", NN_FLOAT32, &count) && !cr_model_add_hmm(model)) {
        return "the HMM";
    }
    for (int i = 0; !blank && i < weights->count; i++) {
        if (!nn_archive_get(archive, &weights->parameters[i])) {
            return weights->parameters[i].name;
        }
    }
    for (int kind = 0; kind < CR_GRAMMAR_KINDS; kind++) {
        if (!get_grammar(archive, dotted("grammar", cr_grammar_names[kind]).text,
                         grammars ? &grammars[kind] : nullptr, weights, &model->grammars[kind])) {
            return "a grammar";
        }
    }
    graph_view prose = find_graph(archive, "prose");
    model->prose.garbage = model->grammars[CR_GRAMMAR_TEXT].garbage;
    if (prose.node_count && !copy_graph(&prose, &model->prose.graph, &weights->memory)) {
        return "the letter n-gram";
    }
    const float *threshold = nn_archive_find(archive, "threshold", NN_FLOAT32, &count);
    if (count != 1 || !(*threshold > 0 && *threshold <= 1)) {
        return "the threshold";
    }
    model->threshold = *threshold;
    const float *stretch = nn_archive_find(archive, "figures.stretch", NN_FLOAT32, &count);
    model->figures_stretch = count == 1 ? *stretch : 1;
    if (!(model->figures_stretch >= 1 && model->figures_stretch <= 2)) {
        return "the figures' stretch";
    }
    cr_model_refresh_grammars(model);
    return nullptr;
}

cr_model *cr_model_open(const nn_archive *archive, const cr_grammar *grammars, bool blank,
                        cr_error *error) {
    cr_model *volatile model = calloc(1, sizeof *model);
    jmp_buf exhausted;
    if (!model) {
        cr_fail(error, "out of memory");
        return nullptr;
    }
    if (setjmp(exhausted)) {
        cr_fail(error, "out of memory");
    } else {
        model->weights.memory.exhausted = &exhausted;
        const char *unsound = assemble(model, archive, grammars, blank);
        if (!unsound) {
            nn_weights_accelerate(&model->weights, grammars != nullptr);
            model->weights.memory.exhausted = nullptr;
            return model;
        }
        cr_fail(error, "the model is damaged: %s is missing or unsound", unsound);
    }
    cr_model_free(model);
    return nullptr;
}

static void put_net(const nn_net *net, const char *net_name, nn_archive_writer *writer) {
    nn_layer_spec specs[NN_MAX_LAYERS];
    for (int i = 0; i < net->count; i++) {
        specs[i] = net->layers[i].spec;
    }
    nn_archive_put(writer, net_name, NN_INT32, specs, net->count * WORDS_IN(nn_layer_spec));
}

static void put_recognizer(const cr_recognizer *recognizer, const char *script,
                           nn_archive_writer *writer) {
    nn_archive_put(writer, dotted(script, "shape").text, NN_INT32, &recognizer->shape,
                   WORDS_IN(cr_line_shape));
    put_net(&recognizer->trunk, dotted(script, "trunk").text, writer);
    put_net(&recognizer->scorer, dotted(script, "scorer").text, writer);
    put_net(&recognizer->classifier, dotted(script, "classifier").text, writer);
}

static void put_graph(const fst_graph *graph, const char *prefix, nn_archive_writer *writer) {
    nn_archive_put(writer, dotted(prefix, "arcs").text, NN_INT32, graph->arcs,
                   graph->arc_count * WORDS_IN(fst_arc));
    nn_archive_put(writer, dotted(prefix, "finals").text, NN_FLOAT32, graph->finals,
                   graph->node_count);
}

void cr_model_put(const cr_model *model, nn_element_type matrix_type, nn_archive_writer *writer) {
    put_net(&model->locator, "locator", writer);
    put_recognizer(&model->writing, "writing", writer);
    put_recognizer(&model->micr, "micr", writer);
    for (int kind = 0; kind < CR_GRAMMAR_KINDS; kind++) {
        const cr_grammar *grammar = &model->grammars[kind];
        name prefix = dotted("grammar", cr_grammar_names[kind]);
        put_graph(&grammar->written, prefix.text, writer);
        nn_archive_put(writer, dotted(prefix.text, "source").text, NN_INT32,
                       &grammar->source_checksum, 1);
    }
    if (model->prose.graph.node_count) {
        put_graph(&model->prose.graph, "prose", writer);
    }
    nn_archive_put(writer, "threshold", NN_FLOAT32, &model->threshold, 1);
    nn_archive_put(writer, "figures.stretch", NN_FLOAT32, &model->figures_stretch, 1);
    nn_archive_put_weights(writer, &model->weights, matrix_type);
}

void cr_model_refresh_grammars(cr_model *model) {
    for (int kind = 0; kind < CR_GRAMMAR_KINDS; kind++) {
        cr_grammar *grammar = &model->grammars[kind];
        for (int i = 0; i < grammar->written.arc_count; i++) {
            grammar->graph.arcs[i] = grammar->written.arcs[i];
            grammar->graph.arcs[i].weight += grammar->learned->values[i];
        }
    }
}

void cr_model_free(cr_model *model) {
    if (model) {
        nn_weights_free(&model->weights);
        free(model);
    }
}
