// Compiles the framework at build time and writes it as the table that modules/embedded.h declares.
// Usage: embed OUT.cpp NAME FILE [NAME FILE...]

#include <Luau/Compiler.h>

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
        std::string bytecode = Luau::compile(source.str(), {.optimizationLevel = 2});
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
