#include "project/yaml.h"

#include <yaml.h>

#include <cmath>
#include <cstdlib>

namespace mohs
{

namespace
{

/// Aliases let a small file name a huge or endless value.
constexpr size_t kMaxValues = 5000000;
constexpr int kMaxDepth = 500;

std::string textOf(const yaml_node_t& node)
{
    return {reinterpret_cast<const char*>(node.data.scalar.value), node.data.scalar.length};
}

Json plainScalar(const std::string& text)
{
    std::string lower = asciiLower(text);
    if (lower.empty() || lower == "~" || lower == "null")
        return {};
    if (lower == "true" || lower == "false")
        return lower == "true";
    if (lower == ".nan")
        return std::nan("");
    if (lower == ".inf" || lower == "+.inf" || lower == "-.inf")
        return lower[0] == '-' ? -HUGE_VAL : HUGE_VAL;

    char* end = nullptr;
    double number = text.starts_with("0o") ? static_cast<double>(std::strtoll(text.c_str() + 2, &end, 8))
                                           : std::strtod(text.c_str(), &end);
    return *end == '\0' && std::isfinite(number) ? Json(number) : Json(text);
}

struct Converter
{
    yaml_document_t& document;
    size_t values = 0;

    Result<Json> convert(int id, int depth)
    {
        const yaml_node_t* node = yaml_document_get_node(&document, id);
        if (++values > kMaxValues || depth > kMaxDepth)
            return fail("it has more than {} values, or nests more than {} levels deep", kMaxValues, kMaxDepth);
        if (!node)
            return Json();
        if (node->type == YAML_SCALAR_NODE)
            return node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE ? plainScalar(textOf(*node))
                                                                      : Json(textOf(*node));

        if (node->type == YAML_SEQUENCE_NODE)
        {
            Json::Array items;
            for (const int* item = node->data.sequence.items.start; item != node->data.sequence.items.top; ++item)
            {
                MOHS_TRY(items.emplace_back(), convert(*item, depth + 1));
            }
            return Json(std::move(items));
        }

        Json::Object members;
        for (const auto* pair = node->data.mapping.pairs.start; pair != node->data.mapping.pairs.top; ++pair)
        {
            const yaml_node_t& key = *yaml_document_get_node(&document, pair->key);
            if (key.type != YAML_SCALAR_NODE ||
                (key.data.scalar.style == YAML_PLAIN_SCALAR_STYLE && !plainScalar(textOf(key)).string()))
                return fail(
                    "line {}: Mohs reads only keys that are strings; put this one in quotes", key.start_mark.line + 1
                );
            MOHS_TRY(Json value, convert(pair->value, depth + 1));
            members.emplace_back(textOf(key), std::move(value));
        }
        return Json(std::move(members));
    }
};

struct Parser : yaml_parser_t
{
    explicit Parser(std::string_view text)
        : yaml_parser_t{}
    {
        yaml_parser_initialize(this);
        yaml_parser_set_input_string(this, reinterpret_cast<const unsigned char*>(text.data()), text.size());
    }
    Parser(const Parser&) = delete;
    Parser& operator=(const Parser&) = delete;
    ~Parser() { yaml_parser_delete(this); }
};

/// The library's time grows with the square of the depth, so this looks before it loads.
bool nestsTooDeep(std::string_view text)
{
    Parser parser(text);
    int depth = 0;
    for (yaml_event_t event; depth <= kMaxDepth && yaml_parser_parse(&parser, &event) && event.type != YAML_NO_EVENT;
         yaml_event_delete(&event))
    {
        depth += event.type == YAML_SEQUENCE_START_EVENT || event.type == YAML_MAPPING_START_EVENT ? 1 : 0;
        depth -= event.type == YAML_SEQUENCE_END_EVENT || event.type == YAML_MAPPING_END_EVENT ? 1 : 0;
    }
    return depth > kMaxDepth;
}

} // namespace

Result<Json> parseYaml(std::string_view text)
{
    if (nestsTooDeep(text))
        return fail("it nests more than {} levels deep", kMaxDepth);
    Parser parser(text);
    yaml_document_t document;
    if (!yaml_parser_load(&parser, &document))
        return fail("line {}: {}", parser.problem_mark.line + 1, parser.problem ? parser.problem : "it is not YAML");
    Result<Json> value = Converter{document}.convert(1, 0);
    yaml_document_delete(&document);
    return value;
}

} // namespace mohs
