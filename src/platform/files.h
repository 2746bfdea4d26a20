#pragma once

#include "platform/result.h"

namespace mohs
{

enum class FileKind : uint8_t
{
    Missing,
    File,
    Folder,
    Other,
};

struct FileInfo
{
    FileKind kind = FileKind::Missing;
    double modifiedSeconds = 0;
    /// Differs from that of every other file on its disk.
    uint64_t identity = 0;
    /// A folder such as /tmp, in which every user keeps files.
    bool isShared = false;
};

struct FolderEntry
{
    std::string name;
    /// For a link, the kind of what it points to.
    FileKind kind = FileKind::Missing;
    bool isLink = false;
};

/// No source, configuration or snapshot comes near this; a larger file is refused unread.
constexpr size_t kMaxFileBytes = size_t{256} << 20;

FileInfo inspectFile(const std::string& path);
bool isLink(const std::string& path);

/// The entries, sorted bytewise by name. The errors in this file give only the cause: the caller names the file.
Result<std::vector<FolderEntry>> listFolder(const std::string& path);

Result<std::string> readFile(const std::string& path, size_t maxBytes = kMaxFileBytes);

/// As readFile, without a byte order mark. UTF-16 is refused by name.
Result<std::string> readTextFile(const std::string& path, size_t maxBytes = kMaxFileBytes);

/// Writes a file that must not exist yet, making its folders first.
Result<> createFile(const std::string& path, std::string_view contents);

enum class Sync : uint8_t
{
    BeforeReplacing,
    /// For what can be made again, and is checked when it is read.
    Never,
};

/// Replaces the file in one step, making its folders first. On failure the old contents stay.
Result<> writeFileAtomically(const std::string& path, std::string_view contents, Sync sync = Sync::BeforeReplacing);

Result<> makeFolders(const std::string& path);
/// Makes the new folders first, and replaces what is there.
Result<> moveFile(const std::string& from, const std::string& to);
Result<> removeFile(const std::string& path);
/// With all that it holds, as far as it can. Links are removed, not followed.
void removeFolder(const std::string& path);
Result<> linkFolder(const std::string& target, const std::string& link);
Result<std::string> makeTemporaryFolder();

/// The path with every link followed.
Result<std::string> realPath(const std::string& path);
Result<std::string> workingFolder();
Result<std::string> executablePath();

/// Writes to an open descriptor until all of `bytes` is out. Everything that Mohs writes passes through here, where
/// the API key is masked.
Result<> writeAll(int descriptor, std::string_view bytes);

/// An open file descriptor, closed on destruction.
class File
{
public:
    /// `flags` are libuv's UV_FS_O_*.
    static Result<File> open(const std::string& path, int flags);
    /// Opens for writing from the start, making the folders first.
    static Result<File> create(const std::string& path);

    File(File&& other) noexcept;
    File& operator=(File&& other) noexcept;
    ~File();

    [[nodiscard]] int descriptor() const { return handle; }

private:
    explicit File(int descriptor);

    int handle;
};

} // namespace mohs
