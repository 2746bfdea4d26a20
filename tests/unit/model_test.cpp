#include "support.h"

#include "project/models/attributes.h"

namespace mohs
{

namespace
{

std::string sample(std::string_view name)
{
    return readFile(format("{}/../fuzz/corpus/model/{}", MOHS_TESTS_FOLDER, name)).value();
}

/// Every instance and value, a line for each.
Strings describe(const Model& model)
{
    Strings lines;
    for (const PlaceNode& instance : model.instances)
    {
        for (const auto& [name, column] : instance.table->columns)
        {
            SavedValue value = column->at(instance.row);
            std::string& line = lines.emplace_back(format("{}.{} {}", instance.fullName(), name, value.text));
            for (double number : value.numbers)
                line += format("{} ", number);
            if (value.target)
                line += value.target->fullName();
        }
    }
    std::ranges::sort(lines);
    return lines;
}

std::string littleEndian(size_t number)
{
    std::string bytes;
    for (int shift : {0, 8, 16, 24})
        bytes += static_cast<char>(number >> shift);
    return bytes;
}

std::string referents(const std::vector<int>& all)
{
    std::string bytes;
    for (int shift : {24, 16, 8, 0})
    {
        int last = 0;
        for (int referent : all)
        {
            int step = referent - std::exchange(last, referent);
            bytes += static_cast<char>((step < 0 ? (-2 * step) - 1 : 2 * step) >> shift);
        }
    }
    return bytes;
}

std::string chunk(const std::string& name, const std::string& bytes, std::optional<size_t> expandedSize = {})
{
    return name + littleEndian(expandedSize ? bytes.size() : 0) + littleEndian(expandedSize.value_or(bytes.size())) +
           littleEndian(0) + bytes;
}

std::string binaryFile(const std::string& chunks)
{
    return sample("lz4").substr(0, 32) + chunks + chunk({"END\0", 4}, "</roblox>");
}

std::string folders(size_t count, const std::vector<int>& ids)
{
    return chunk("INST", littleEndian(0) + littleEndian(6) + "Folder" + '\0' + littleEndian(count) + referents(ids));
}

std::string tree(const std::vector<int>& children, const std::vector<int>& parents)
{
    return chunk("PRNT", '\0' + littleEndian(children.size()) + referents(children) + referents(parents));
}

std::string nestedXml(size_t depth)
{
    std::string text = "<roblox version=\"4\">";
    for (std::string_view tag : {"<Item class=\"Folder\">", "</Item>"})
        for (size_t i = 0; i < depth; ++i)
            text += tag;
    return text + "</roblox>";
}

TEST(Model, ReadsTheSameUnderEachCompression)
{
    Strings lines = describe(*parseModel(sample("uncompressed")).value());
    EXPECT_THAT(lines, testing::IsSupersetOf({"Model.Part.size 1 2 3 ", "Model.PrimaryPart Model.Part"}));
    EXPECT_EQ(describe(*parseModel(sample("lz4")).value()), lines);
    EXPECT_EQ(describe(*parseModel(sample("zstandard")).value()), lines);
}

TEST(Model, ReadsXmlWithAMarkAndEitherLineEnd)
{
    std::string text = replaceAll(sample("xml"), "a[b", "one\ntwo[b");
    Strings lines = describe(*parseModel(text).value());
    EXPECT_THAT(lines, testing::IsSupersetOf({"A & B.Script.Source one\ntwo[b[1]]>2", "A & B.ModelMeshData mesh"}));
    EXPECT_EQ(describe(*parseModel("\xEF\xBB\xBF" + replaceAll(text, "\n", "\r\n")).value()), lines);
}

TEST(Model, RefusesEveryFileThatIsCutShort)
{
    for (const char* name : {"uncompressed", "lz4", "xml"})
    {
        std::string whole(trim(sample(name)));
        for (size_t size = 0; size < whole.size(); ++size)
            ASSERT_FALSE(parseModel(whole.substr(0, size))) << name << " at " << size;
    }
}

TEST(Model, GivesATreeOrAReasonForAChangedFile)
{
    const Strings samples = {sample("uncompressed"), sample("lz4"), sample("zstandard"), sample("xml")};
    checkProperty(
        [&]
        {
            auto below = [](size_t end) { return *rc::gen::resize(100, rc::gen::inRange<size_t>(0, end)); };
            std::string bytes = samples[below(samples.size())];
            for (size_t left = 1 + below(3); left > 0; --left)
                bytes.replace(below(bytes.size()), below(8) == 0 ? below(9) : 1, 1, static_cast<char>(below(256)));

            Result<std::unique_ptr<Model>> model = parseModel(bytes);
            if (!model)
            {
                RC_ASSERT(model.error().message.starts_with("it"));
                return;
            }
            describe(**model);
            size_t placed = (*model)->roots.size();
            for (const PlaceNode& instance : (*model)->instances)
            {
                placed += instance.children.size();
                if (instance.parent)
                    RC_ASSERT(instance.parent->find(instance.name)->name == instance.name);
            }
            RC_ASSERT(placed == (*model)->instances.size());
        }
    );
}

TEST(Model, RefusesWhatIsNoTree)
{
    auto errorFor = [](const std::string& chunks) { return errorOf(parseModel(binaryFile(chunks))); };
    std::string three = folders(3, {0, 1, 2});
    EXPECT_EQ(errorFor(three + tree({2, 1, 0}, {0, 0, -1})), "(no error)");
    EXPECT_THAT(errorFor(three + tree({0, 1, 2}, {-1, 2, 1})), HasSubstr("leaves out 2 instances"));
    EXPECT_THAT(errorFor(three + tree({0, 1, 1}, {-1, 0, 0})), HasSubstr("one parent"));
    EXPECT_THAT(errorFor(three + tree({0, 1, 2}, {-1, 0, 7})), HasSubstr("does not list"));
    EXPECT_THAT(errorFor(three), HasSubstr("leaves out 3 instances"));
    EXPECT_THAT(errorFor(folders(2, {5, 5})), HasSubstr("same referent"));
    EXPECT_THAT(errorOf(parseModel(replaceAll(sample("lz4"), "\r\n", "\n"))), HasSubstr(".gitattributes"));
}

TEST(Model, RefusesWhatIsPastALimitBeforeMakingIt)
{
    EXPECT_THAT(errorOf(parseModel(binaryFile(folders(kMaxModelInstances + 1, {})))), HasSubstr("2000000 instances"));
    EXPECT_THAT(errorOf(parseModel(binaryFile(chunk("INST", "x", 0xFFFFFFFF)))), HasSubstr("more than 1024 MB"));
    EXPECT_THAT(errorOf(parseModel(binaryFile(chunk("INST", "x", 1 << 29)))), HasSubstr("cannot be decompressed"));
    EXPECT_TRUE(parseModel(nestedXml(kMaxModelDepth)));
    EXPECT_THAT(errorOf(parseModel(nestedXml(kMaxModelDepth + 1))), HasSubstr("more than 1000 deep"));
    EXPECT_THAT(errorOf(parseModel(nestedXml(100000))), HasSubstr("more than 1000 deep"));
}

TEST(Model, RefusesAttributesThatAreCutShort)
{
    std::unique_ptr<Model> model = parseModel(sample("lz4")).value();
    std::string_view bytes = model->roots[0]->table->at(kAttributesProperty, 0).text;
    EXPECT_EQ(readAttributes(bytes).value_or(SavedAttributes()).values.size(), 8U);
    for (size_t size = 1; size < bytes.size(); ++size)
        ASSERT_FALSE(readAttributes(bytes.substr(0, size))) << size;
}

} // namespace

} // namespace mohs
