// Writes the tables that src/roblox/reflection.h declares.
// Usage: reflect OUT.cpp DATABASE.msgpack FOLDER_OF_DECLARATIONS

#include "api.h"

#include <fstream>
#include <iostream>

int main(int argc, char** argv)
try
{
    std::vector<std::string> arguments(argv + 1, argv + argc);
    reflect::Api api = reflect::readDatabase(arguments.at(1));
    reflect::addDeclarations(api, arguments.at(2));
    reflect::addOmissions(api);

    std::ofstream out(arguments.at(0));
    reflect::writeTables(api, out);
    return out.flush() ? 0 : 1;
}
catch (const std::exception& error)
{
    std::cerr << "reflect: " << error.what() << '\n';
    return 1;
}
