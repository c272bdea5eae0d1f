#include "types/document/xml.h"

#include "base/array.h"
#include "types/document/xml_prolog.h"

#include <expat.h>
#include <limits.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

enum {
    BLOCK_BYTES = 16 << 10,
};

struct block {
    struct block *previous;
    char bytes[];
};

struct xml_document {
    const struct xml_node *root;
    struct block *blocks;
    char *unused; /* in the newest block */
    size_t room, bytes;
};

struct open_element {
    struct xml_node *node, *last_child;
    size_t text_start;
};

struct parser {
    XML_Parser expat;
    struct xml_document *document;
    const char *file;
    size_t max_nesting, declarations;
    struct open_element *open;
    size_t depth, open_capacity;
    struct text text; /* of the open elements, outermost first */
    struct error error;
};

/* Expat may call a few more handlers once it is told to stop; they look at the error. */
static void stop_out_of_memory(struct parser *parser) {
    fail_out_of_memory(&parser->error);
    XML_StopParser(parser->expat, XML_FALSE);
}

static int current_line(const struct parser *parser) {
    return (int)XML_GetCurrentLineNumber(parser->expat);
}

static void stop_past_nesting(struct parser *parser, const char *what) {
    fail(&parser->error, ERROR_LIMIT, "%s:%d: %s than limits.nesting (%zu)", parser->file,
         current_line(parser), what, parser->max_nesting);
    XML_StopParser(parser->expat, XML_FALSE);
}

static void *allocate(struct parser *parser, size_t size) {
    struct xml_document *document = parser->document;
    size = (size + alignof(void *) - 1) / alignof(void *) * alignof(void *);
    if (size > document->room) {
        size_t room = size > BLOCK_BYTES ? size : BLOCK_BYTES;
        struct block *block = malloc(sizeof *block + room);
        if (!block) {
            stop_out_of_memory(parser);
            return NULL;
        }
        block->previous = document->blocks;
        document->blocks = block;
        document->unused = block->bytes;
        document->room = room;
        document->bytes += room;
    }
    document->unused += size;
    document->room -= size;
    return document->unused - size;
}

static const char *keep(struct parser *parser, const char *string) {
    size_t size = strlen(string) + 1;
    char *copy = allocate(parser, size);
    return copy ? memcpy(copy, string, size) : NULL;
}

static struct xml_node *new_node(struct parser *parser, const char *tag, const char **pairs) {
    size_t count = 0;
    while (pairs[count * 2])
        count++;
    struct xml_node *node = allocate(parser, sizeof *node + count * sizeof(struct xml_attribute));
    if (!node)
        return NULL;
    struct xml_attribute *attributes = (struct xml_attribute *)(node + 1);
    for (size_t i = 0; i < count; i++, pairs += 2)
        attributes[i] = (struct xml_attribute){keep(parser, pairs[0]), keep(parser, pairs[1])};
    *node = (struct xml_node){
        .tag = keep(parser, tag),
        .text = "",
        .file = parser->file,
        .line = current_line(parser),
        .attribute_count = (int)count,
        .attributes = attributes,
    };
    return node;
}

static void XMLCALL on_start(void *data, const char *tag, const char **pairs) {
    struct parser *parser = data;
    if (parser->error.code)
        return;
    if (parser->depth == parser->max_nesting) {
        stop_past_nesting(parser, "nested deeper");
        return;
    }
    struct xml_node *node = new_node(parser, tag, pairs);
    struct open_element *open =
        node ? array_reserve(parser->open, &parser->open_capacity, parser->depth + 1, sizeof *open)
             : NULL;
    if (!open) {
        stop_out_of_memory(parser);
        return;
    }
    parser->open = open;
    if (parser->depth == 0) {
        parser->document->root = node;
    } else {
        struct open_element *parent = &open[parser->depth - 1];
        *(parent->last_child ? &parent->last_child->next : &parent->node->first_child) = node;
        parent->last_child = node;
    }
    open[parser->depth++] = (struct open_element){node, NULL, parser->text.length};
}

static void XMLCALL on_text(void *data, const char *chars, int count) {
    struct parser *parser = data;
    text_add_bytes(&parser->text, chars, (size_t)count);
    if (parser->text.failed)
        stop_out_of_memory(parser);
}

static void XMLCALL on_end(void *data, const char *tag) {
    (void)tag;
    struct parser *parser = data;
    if (parser->error.code)
        return;
    struct open_element *element = &parser->open[--parser->depth];
    if (parser->text.length == element->text_start)
        return;
    char *text = parser->text.chars + element->text_start;
    if (text[strspn(text, " \t\r\n")])
        element->node->text = keep(parser, text);
    parser->text.length = element->text_start;
    *text = '\0';
}

/* Expat recurses through entities that use each other, and visits every declared attribute for
 * each element, so their number is bounded. */
static void count_declaration(struct parser *parser) {
    if (++parser->declarations > parser->max_nesting)
        stop_past_nesting(parser, "more entities and attributes are declared");
}

static void XMLCALL on_entity(void *data, const char *name, int is_parameter, const char *value,
                              int length, const char *base, const char *system_id,
                              const char *public_id, const char *notation) {
    (void)name, (void)is_parameter, (void)value, (void)length;
    (void)base, (void)system_id, (void)public_id, (void)notation;
    count_declaration(data);
}

static void XMLCALL on_attribute_list(void *data, const char *tag, const char *name,
                                      const char *type, const char *otherwise, int is_required) {
    (void)tag, (void)name, (void)type, (void)otherwise, (void)is_required;
    count_declaration(data);
}

/* Left alone, expat would drop these two sorts of entity from the text without a word. */
static void XMLCALL on_skipped_entity(void *data, const char *name, int is_parameter) {
    struct parser *parser = data;
    if (is_parameter)
        return;
    fail(&parser->error, ERROR_INVALID, "%s:%d: '%s' is an external entity, and those are not read",
         parser->file, current_line(parser), name);
    XML_StopParser(parser->expat, XML_FALSE);
}

static int XMLCALL on_external_entity(XML_Parser expat, const char *context, const char *base,
                                      const char *system_id, const char *public_id) {
    (void)context, (void)base, (void)public_id;
    on_skipped_entity(XML_GetUserData(expat), system_id, false);
    return XML_STATUS_ERROR;
}

/* Names the slips of typing that expat's words leave unclear. `at` is the byte that it refused. */
static const char *hint(enum XML_Error code, const char *text, size_t at) {
    if (code == XML_ERROR_UNDEFINED_ENTITY)
        return " (XML knows only &amp; &lt; &gt; &quot; &apos; and numbers, as in &#160;)";
    if (code != XML_ERROR_INVALID_TOKEN || at == 0)
        return "";
    if (at >= 2 && memcmp(text + at - 2, "--", 2) == 0)
        return " (a comment cannot have -- inside)";
    size_t word = at;
    while (word > 0 && !strchr(" \t\r\n&<>=\"';", text[word - 1]))
        word--;
    if (word > 0 && text[word - 1] == '&')
        return " (write a & as &amp;)";
    if (text[at] == '<' || (text[at - 1] == '<' && text[at]))
        return " (write a < in text or in a value as &lt;, and close each tag and quote)";
    return text[at - 1] == '=' ? " (put the attribute's value in quotes)" : "";
}

static void parse(struct parser *parser, const struct buffer *bytes) {
    XML_Parser expat = parser->expat;
    XML_SetUserData(expat, parser);
    XML_SetElementHandler(expat, on_start, on_end);
    XML_SetCharacterDataHandler(expat, on_text);
    XML_SetEntityDeclHandler(expat, on_entity);
    XML_SetAttlistDeclHandler(expat, on_attribute_list);
    XML_SetSkippedEntityHandler(expat, on_skipped_entity);
    XML_SetExternalEntityRefHandler(expat, on_external_entity);

    /* In one piece: expat reads a token again from its start for each piece that it spans. */
    if (XML_Parse(expat, (const char *)bytes->bytes, (int)bytes->size, XML_TRUE) == XML_STATUS_OK ||
        parser->error.code)
        return;
    enum XML_Error code = XML_GetErrorCode(expat);
    XML_Index at = XML_GetCurrentByteIndex(expat);
    if (code == XML_ERROR_NO_MEMORY)
        fail_out_of_memory(&parser->error);
    else if (parser->depth && (code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_TAG_MISMATCH))
        fail(&parser->error, ERROR_INVALID, "%s:%d: %s: <%s> of line %d is not closed",
             parser->file, current_line(parser),
             code == XML_ERROR_NO_ELEMENTS ? "cut off" : "mismatched tag",
             parser->open[parser->depth - 1].node->tag, parser->open[parser->depth - 1].node->line);
    else
        fail(&parser->error,
             code == XML_ERROR_AMPLIFICATION_LIMIT_BREACH ? ERROR_LIMIT : ERROR_INVALID,
             "%s:%d: %s%s", parser->file, current_line(parser), XML_ErrorString(code),
             hint(code, (const char *)bytes->bytes, at > 0 ? (size_t)at : 0));
}

struct xml_document *xml_parse(struct buffer *bytes, const char *file, size_t max_nesting,
                               struct error *remark, struct error *error) {
    static const XML_Memory_Handling_Suite memory = {malloc, realloc, free};
    if (!xml_prolog_tidy(bytes, file, remark, error))
        return NULL;
    if (bytes->size > INT_MAX / 2) {
        fail(error, ERROR_LIMIT, "%s: an XML file cannot exceed 1 GiB", file);
        return NULL;
    }
    struct parser parser = {
        .expat = XML_ParserCreate_MM("UTF-8", &memory, NULL),
        .document = calloc(1, sizeof *parser.document),
        .max_nesting = max_nesting,
    };
    parser.file = parser.expat && parser.document ? keep(&parser, file) : NULL;
    if (parser.file)
        parse(&parser, bytes);
    else
        fail_out_of_memory(&parser.error);
    XML_ParserFree(parser.expat);
    free(parser.open);
    text_clear(&parser.text);
    if (!parser.error.code)
        return parser.document;
    error_move(error, &parser.error);
    xml_free(parser.document);
    return NULL;
}

void xml_free(struct xml_document *document) {
    for (struct block *block = document ? document->blocks : NULL; block;) {
        struct block *previous = block->previous;
        free(block);
        block = previous;
    }
    free(document);
}

const struct xml_node *xml_root(const struct xml_document *document) {
    return document->root;
}

void xml_drop_first_child(const struct xml_node *node) {
    ((struct xml_node *)node)->first_child = node->first_child->next;
}

size_t xml_bytes(const struct xml_document *document) {
    return document->bytes;
}

const char *xml_attribute(const struct xml_node *node, const char *name) {
    for (int i = 0; i < node->attribute_count; i++)
        if (strcmp(node->attributes[i].name, name) == 0)
            return node->attributes[i].value;
    return NULL;
}
