// The chunks of `.rbxm` and `.rbxl`.
#include "platform/compression.h"
#include "project/models/binary_columns.h"
#include "project/models/formats.h"

#include <algorithm>
#include <map>

namespace mohs
{

namespace
{

constexpr std::string_view kSignature = "\x89\xFF\r\n\x1A\n";
constexpr std::string_view kZstandardMagic = "\x28\xB5\x2F\xFD";
constexpr std::string_view kEndChunk("END\0", 4);
constexpr int32_t kNoInstance = -1;

// The most that a byte can expand to. A larger claim is refused before any memory is taken for it.
constexpr uint64_t kBestLz4Ratio = 255;
constexpr uint64_t kBestZstandardRatio = 32768;

struct Chunk
{
    std::string_view name;
    std::string_view bytes;
    bool isCompressed;
    uint32_t expandedSize;
};

Result<> readHeader(ByteReader& reader)
{
    reader.take(kBinaryModelMagic.size());
    if (reader.take(kSignature.size()) != kSignature && !reader.hasFailed())
        return fail("it is damaged, as by a change to its line ends; mark it as binary in .gitattributes");
    if (uint16_t version = reader.u16(); version != 0)
        return fail("it is in version {} of the binary format, and Mohs reads version 0", version);
    // Two counts that the chunks repeat, and reserved bytes.
    reader.take(16);
    return {};
}

Result<std::vector<Chunk>> listChunks(std::string_view bytes)
{
    ByteReader reader(bytes);
    MOHS_CHECK(readHeader(reader));
    std::vector<Chunk> chunks;
    uint64_t total = 0;
    while (chunks.empty() || chunks.back().name != kEndChunk)
    {
        std::string_view name = reader.take(4);
        uint32_t compressedSize = reader.u32();
        uint32_t expandedSize = reader.u32();
        reader.take(4);
        bool isCompressed = compressedSize != 0;
        chunks.push_back({name, reader.take(isCompressed ? compressedSize : expandedSize), isCompressed, expandedSize});
        if (reader.hasFailed())
            return fail("it is damaged: it is cut short");
        total += expandedSize;
    }
    if (total > kMaxExpandedModelBytes)
        return fail("it expands to more than {} MB, which is Mohs's limit", kMaxExpandedModelBytes >> 20);
    return chunks;
}

class BinaryReader
{
public:
    explicit BinaryReader(Model& model)
        : model(model)
    {
    }

    /// Chunks of other names hold nothing that a script can see.
    Result<> read(std::string_view bytes)
    {
        MOHS_TRY(chunks, listChunks(bytes));
        MOHS_CHECK(readEach("SSTR", &BinaryReader::readSharedStrings));
        MOHS_CHECK(readEach("INST", &BinaryReader::readClass));
        auto referentOf = &std::pair<int32_t, PlaceNode*>::first;
        std::ranges::sort(index.instances, {}, referentOf);
        if (std::ranges::adjacent_find(index.instances, {}, referentOf) != index.instances.end())
            return fail("it is damaged: two instances have the same referent");
        MOHS_CHECK(readEach("PROP", &BinaryReader::readProperty));
        MOHS_CHECK(readEach("PRNT", &BinaryReader::readParents));
        nameInstances();
        return {};
    }

private:
    Result<std::string_view> expand(const Chunk& chunk)
    {
        if (!chunk.isCompressed)
            return chunk.bytes;
        bool isZstandard = chunk.bytes.starts_with(kZstandardMagic);
        if (chunk.expandedSize <= chunk.bytes.size() * (isZstandard ? kBestZstandardRatio : kBestLz4Ratio))
        {
            std::string& bytes = model.keep(std::string(chunk.expandedSize, '\0'));
            if (isZstandard ? decompress(chunk.bytes, bytes) : decompressLz4(chunk.bytes, bytes))
                return bytes;
        }
        return fail("it is damaged: one of its {} chunks cannot be decompressed", chunk.name);
    }

    Result<> readEach(std::string_view name, Result<> (BinaryReader::*readChunk)(ByteReader&))
    {
        for (const Chunk& chunk : chunks)
        {
            if (chunk.name != name)
                continue;
            MOHS_TRY(std::string_view bytes, expand(chunk));
            ByteReader reader(bytes);
            Result<> result = (this->*readChunk)(reader);
            if (reader.hasFailed())
                return fail("it is damaged: one of its {} chunks is cut short or malformed", name);
            MOHS_CHECK(result);
        }
        return {};
    }

    Result<> readSharedStrings(ByteReader& reader)
    {
        constexpr size_t kHashBytes = 16;
        if (uint32_t version = reader.u32(); version != 0)
            return fail("its shared strings are in version {}, and Mohs reads version 0", version);
        for (uint32_t left = reader.u32(); left > 0 && !reader.hasFailed(); --left)
        {
            reader.take(kHashBytes);
            index.sharedStrings.push_back(reader.text());
        }
        return {};
    }

    Result<> readClass(ByteReader& reader)
    {
        SavedTable& table = model.tables.emplace_back();
        if (!tables.emplace(reader.u32(), &table).second)
            return fail("it is damaged: two classes have the same id");
        table.className = reader.text();
        // Whether it is a service, which the class's name tells too.
        reader.u8();
        size_t count = reader.u32();
        if (model.instances.size() + count > kMaxModelInstances)
            return fail("it has more than {} instances, which is Mohs's limit", kMaxModelInstances);
        for (int32_t referent : readReferents(reader, count))
        {
            MOHS_TRY(PlaceNode * instance, model.add(table));
            index.instances.emplace_back(referent, instance);
        }
        return {};
    }

    Result<> readProperty(ByteReader& reader)
    {
        auto owner = tables.find(reader.u32());
        std::string_view name = reader.text();
        if (owner == tables.end())
            return fail("it is damaged: a property is of a class that it does not list");
        if (reader.remaining().starts_with(kSharedStringId) && !mayBeShared(name))
            return fail("it is damaged: its property {} is a shared string", name);
        // Studio has written properties that end after their name.
        if (!reader.remaining().empty())
            owner->second->columns[name] = readColumn(reader, owner->second->rows, index);
        return {};
    }

    Result<> readParents(ByteReader& reader)
    {
        if (uint8_t version = reader.u8(); version != 0)
            return fail("its parents are in version {}, and Mohs reads version 0", version);
        size_t count = reader.u32();
        if (std::exchange(hasParents, true) || count != index.instances.size())
            return fail("it is damaged: it does not give each instance one parent");
        std::vector<int32_t> children = readReferents(reader, count);
        std::vector<int32_t> parents = readReferents(reader, count);
        for (size_t at = 0; at < parents.size(); ++at)
        {
            PlaceNode* parent = index.find(parents[at]);
            PlaceNode* child = index.find(children[at]);
            if (!child || (!parent && parents[at] != kNoInstance))
                return fail("it is damaged: its tree has an instance that it does not list");
            model.attach(*child, parent);
        }
        std::ranges::sort(children);
        if (std::ranges::adjacent_find(children) != children.end())
            return fail("it is damaged: it does not give each instance one parent");
        return {};
    }

    void nameInstances()
    {
        for (PlaceNode& instance : model.instances)
            if (SavedValue name = instance.table->at("Name", instance.row); name.type == SavedType::String)
                instance.name = name.text;
    }

    Model& model;
    std::vector<Chunk> chunks;
    BinaryIndex index;
    std::map<uint32_t, SavedTable*> tables;
    bool hasParents = false;
};

} // namespace

Result<> readBinaryModel(std::string_view bytes, Model& model)
{
    return BinaryReader(model).read(bytes);
}

} // namespace mohs
