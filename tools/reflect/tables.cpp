#include "api.h"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <sstream>

namespace reflect
{

namespace
{

/// With its size, which saves the compiler from counting.
std::string literal(const std::string& text)
{
    if (text.empty())
        return "{}";
    std::ostringstream out;
    out << "{\"" << std::oct << std::setfill('0');
    for (unsigned char byte : text)
    {
        if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\' || byte == '?')
            out << '\\' << std::setw(3) << static_cast<unsigned>(byte);
        else
            out << byte;
    }
    out << "\", " << std::dec << text.size() << '}';
    return out.str();
}

std::string literal(double number)
{
    if (std::isnan(number))
        return "NAN";
    if (std::isinf(number))
        return number < 0 ? "-HUGE_VAL" : "HUGE_VAL";
    std::ostringstream out;
    out << std::hexfloat << number;
    return out.str();
}

std::string literal(bool flag)
{
    return flag ? "true" : "false";
}

/// One array of the output.
class Table
{
public:
    Table(std::string type, std::string name)
        : type(std::move(type))
        , name(std::move(name))
    {
    }

    void add(const std::string& row)
    {
        rows += row + ",\n";
        ++size;
    }

    void addRecord(std::initializer_list<std::string> fields)
    {
        std::string row;
        for (const std::string& field : fields)
            row += (row.empty() ? "{" : ", ") + field;
        add(row + "}");
    }

    /// A span of the rows added since the last one.
    std::string takeSpan()
    {
        std::string span = "{" + name + " + " + std::to_string(taken) + ", " + std::to_string(size - taken) + "UL}";
        taken = size;
        return span;
    }

    [[nodiscard]] std::string declaration() const
    {
        return "const " + type + " " + name + "[" + std::to_string(size) + "]";
    }
    [[nodiscard]] std::string definition() const { return "constinit " + declaration() + " = {\n" + rows + "};\n"; }

private:
    std::string type;
    std::string name;
    std::string rows;
    size_t size = 0;
    size_t taken = 0;
};

template<class T>
std::string addressOf(const std::string& array, const std::map<std::string, T>& entries, const std::string& name)
{
    return array + " + " + std::to_string(std::distance(entries.begin(), entries.find(name)));
}

void writeEnums(const Api& api, std::ostream& out)
{
    Table enums("Enum", "kEnums");
    Table items("EnumItem", "kItems");
    Table formerNames("FormerName", "kFormerNames");
    for (const auto& [name, entry] : api.enums)
    {
        std::vector<std::pair<std::string, int>> byValue(entry.items.begin(), entry.items.end());
        std::ranges::stable_sort(byValue, {}, &std::pair<std::string, int>::second);
        std::string self = addressOf("kEnums", api.enums, name);
        for (const auto& [item, value] : byValue)
            items.addRecord({literal(item), std::to_string(value), self});
        for (const auto& [former, item] : entry.formerNames)
            formerNames.addRecord({literal(former), std::to_string(entry.items.at(item))});
        enums.addRecord({literal(name), items.takeSpan(), formerNames.takeSpan()});
    }
    out << "extern " << enums.declaration() << ";\n"
        << items.definition() << formerNames.definition() << enums.definition();
}

void writeClasses(const Api& api, std::ostream& out)
{
    Table classes("ClassInfo", "kClasses");
    Table members("Member", "kMembers");
    Table defaults("Default", "kDefaults");
    Table numbers("double", "kNumbers");
    for (const auto& [name, entry] : api.classes)
    {
        for (const auto& [memberName, member] : entry.members)
            members.addRecord(
                {literal(memberName),
                 "Member::Kind::" + member.kind,
                 literal(member.aliasOf),
                 "Type::" + member.type,
                 literal(member.typeName),
                 literal(member.isReadOnly),
                 literal(member.isSaved),
                 literal(member.savedAs),
                 literal(member.savedName)}
            );
        for (const auto& [property, first] : entry.defaults)
        {
            const Default* above = api.inherited(entry.base, &Class::defaults, property);
            if (above && *above == first)
                continue;
            for (double number : first.numbers)
                numbers.add(literal(number));
            defaults.addRecord({literal(property), numbers.takeSpan(), literal(first.text)});
        }
        classes.addRecord(
            {literal(name),
             entry.base.empty() ? "nullptr" : addressOf("kClasses", api.classes, entry.base),
             literal(entry.isService),
             literal(entry.isCreatable),
             members.takeSpan(),
             defaults.takeSpan()}
        );
    }
    out << members.definition() << numbers.definition() << defaults.definition() << classes.definition();
}

} // namespace

void writeTables(const Api& api, std::ostream& out)
{
    out << "#include \"roblox/reflection.h\"\n#include <cmath>\nnamespace mohs {\nnamespace {\n";
    writeEnums(api, out);
    writeClasses(api, out);
    out << "}\n"
        << "std::span<const ClassInfo> allClasses() { return kClasses; }\n"
        << "std::span<const Enum> allEnums() { return kEnums; }\n"
        << "}\n";
}

} // namespace reflect
