// Compiles the framework at build time and writes it as the table that modules/embedded.h declares.
// Usage: embed OUT.cpp NAME FILE [NAME FILE...]

#include <Luau/Compiler.h>
#include <Luau/Lexer.h>

#include <fstream>
#include <iostream>
#include <sstream>
#include <vector>

namespace
{

void writeBytes(std::ostream& out, const std::string& bytes)
{
    out << "{\"" << std::oct;
    for (size_t i = 0; i < bytes.size(); ++i)
        out << (i % 64 == 63 ? "\"\n\"\\" : "\\") << static_cast<unsigned>(static_cast<unsigned char>(bytes[i]));
    out << "\", " << std::dec << bytes.size() << "},\n";
}

/// Luau compiles `a{b}` to a call of the `format` method of strings, which a test may replace. This spells it as a
/// concatenation, on the same lines.
std::string withoutInterpolation(const std::string& source)
{
    std::vector<size_t> lineStarts = {0};
    for (size_t at = source.find('\n'); at != std::string::npos; at = source.find('\n', at + 1))
        lineStarts.push_back(at + 1);

    std::string result;
    size_t copied = 0;
    auto replace = [&](const Luau::Position& position, size_t back, const char* text)
    {
        size_t offset = lineStarts[position.line] + position.column - back;
        result.append(source, copied, offset - copied).append(text);
        copied = offset + 1;
    };

    Luau::Allocator allocator;
    Luau::AstNameTable names(allocator);
    Luau::Lexer lexer(source.data(), source.size(), names);
    for (Luau::Lexeme token = lexer.next(); token.type != Luau::Lexeme::Eof; token = lexer.next())
    {
        bool isFirst = token.type == Luau::Lexeme::InterpStringBegin;
        bool isLast = token.type == Luau::Lexeme::InterpStringEnd;
        if (!isFirst && !isLast && token.type != Luau::Lexeme::InterpStringMid)
            continue;
        replace(token.location.begin, 0, isFirst ? "(`" : ")) .. `");
        replace(token.location.end, 1, isLast ? "`)" : "` .. tostring((");
    }
    return result.append(source, copied);
}

} // namespace

int main(int argc, char** argv)
{
    std::vector<std::string> arguments(argv + 1, argv + argc);
    std::ofstream out(arguments.at(0));
    out << "#include \"modules/embedded.h\"\n"
        << "std::span<const mohs::EmbeddedModule> mohs::embeddedModules() {\n"
        << "static constexpr EmbeddedModule modules[] = {\n";

    for (size_t i = 1; i + 1 < arguments.size(); i += 2)
    {
        std::ostringstream source;
        if (!(source << std::ifstream(arguments[i + 1], std::ios::binary).rdbuf()))
        {
            std::cerr << "cannot read " << arguments[i + 1] << '\n';
            return 1;
        }

        // A first byte of zero marks an error message.
        std::string bytecode = Luau::compile(withoutInterpolation(source.str()), {.optimizationLevel = 2});
        if (bytecode.starts_with('\0'))
        {
            std::cerr << arguments[i + 1] << bytecode.substr(1) << '\n';
            return 1;
        }
        out << "{\"" << arguments[i] << "\",\n";
        writeBytes(out, source.str());
        writeBytes(out, bytecode);
        out << "},\n";
    }
    out << "};\nreturn modules;\n}\n";
    return out.flush() ? 0 : 1;
}
