#pragma once

#include "project/models/byte_reader.h"
#include "project/models/model.h"

// The values of the binary format. They are checked when the file is read, and decoded only when one is asked for.
namespace mohs
{

/// What a value may point to.
struct BinaryIndex
{
    std::vector<std::string_view> sharedStrings;
    /// Sorted by referent.
    std::vector<std::pair<int32_t, PlaceNode*>> instances;

    /// Null when there is none.
    [[nodiscard]] PlaceNode* find(int32_t referent) const;
};

constexpr char kSharedStringId = 0x1C;

/// Empty when `reader` fails.
std::vector<int32_t> readReferents(ByteReader& reader, size_t count);

/// `reader` is at the id of the type. The result is of no use if it then fails, and must not outlive its bytes.
std::unique_ptr<SavedColumn> readColumn(ByteReader& reader, size_t rows, const BinaryIndex& index);

} // namespace mohs
