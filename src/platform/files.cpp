#include "platform/files.h"

#include "platform/path.h"
#include "platform/secrets.h"

#include <uv.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <filesystem>
#include <utility>

namespace mohs
{

namespace
{

/// One synchronous libuv file request.
struct Request : uv_fs_t
{
    Request()
        : uv_fs_t{}
    {
    }
    Request(const Request&) = delete;
    Request& operator=(const Request&) = delete;
    ~Request() { uv_fs_req_cleanup(this); }
};

Result<> check(int status)
{
    if (status < 0)
        return fail("{}", uv_strerror(status));
    return {};
}

FileKind kindOf(uint64_t mode)
{
    if ((mode & S_IFMT) == S_IFREG)
        return FileKind::File;
    return (mode & S_IFMT) == S_IFDIR ? FileKind::Folder : FileKind::Other;
}

FolderEntry describeEntry(const std::string& folder, const uv_dirent_t& entry)
{
    if (entry.type == UV_DIRENT_FILE || entry.type == UV_DIRENT_DIR)
        return {entry.name, entry.type == UV_DIRENT_FILE ? FileKind::File : FileKind::Folder};

    // Links, and file systems that do not give a type while listing.
    std::string path = path::child(folder, entry.name);
    return {entry.name, inspectFile(path).kind, isLink(path)};
}

Result<> writeDraft(const std::string& path, std::string_view contents, bool replacesOld)
{
    MOHS_TRY(File file, File::create(path));
    MOHS_CHECK(writeAll(file.descriptor(), contents));
    // A power cut must not swap old contents for unwritten ones. A new file has nothing to lose, and syncing is slow.
    Request sync;
    return check(replacesOld ? uv_fs_fdatasync(nullptr, &sync, file.descriptor(), nullptr) : 0);
}

} // namespace

File::File(int descriptor)
    : handle(descriptor)
{
}

File::File(File&& other) noexcept
    : handle(std::exchange(other.handle, -1))
{
}

File& File::operator=(File&& other) noexcept
{
    std::swap(handle, other.handle);
    return *this;
}

File::~File()
{
    if (Request close; handle >= 0)
        uv_fs_close(nullptr, &close, handle, nullptr);
}

Result<File> File::open(const std::string& path, int flags)
{
    Request request;
    int descriptor = uv_fs_open(nullptr, &request, path.c_str(), flags, 0666, nullptr);
    MOHS_CHECK(check(descriptor));
    return File(descriptor);
}

Result<File> File::create(const std::string& path)
{
    MOHS_CHECK(makeFolders(std::string(path::parent(path))));
    return open(path, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_TRUNC);
}

FileInfo inspectFile(const std::string& path)
{
    constexpr uint64_t kStickyBit = 01000;
    Request request;
    if (uv_fs_stat(nullptr, &request, path.c_str(), nullptr) < 0)
        return {};
    const uv_timespec_t& modified = request.statbuf.st_mtim;
    return {
        kindOf(request.statbuf.st_mode),
        static_cast<double>(modified.tv_sec) + (static_cast<double>(modified.tv_nsec) / 1e9),
        request.statbuf.st_ino,
        (request.statbuf.st_mode & kStickyBit) != 0
    };
}

bool isLink(const std::string& path)
{
    Request request;
    return uv_fs_lstat(nullptr, &request, path.c_str(), nullptr) == 0 && (request.statbuf.st_mode & S_IFMT) == S_IFLNK;
}

Result<std::vector<FolderEntry>> listFolder(const std::string& path)
{
    Request request;
    int count = uv_fs_scandir(nullptr, &request, path.c_str(), 0, nullptr);
    MOHS_CHECK(check(count));

    std::vector<FolderEntry> entries;
    entries.reserve(static_cast<size_t>(count));
    for (uv_dirent_t entry; uv_fs_scandir_next(&request, &entry) == 0;)
        entries.push_back(describeEntry(path, entry));
    if (!std::ranges::is_sorted(entries, {}, &FolderEntry::name))
        std::ranges::sort(entries, {}, &FolderEntry::name);
    return entries;
}

Result<std::string> readFile(const std::string& path, size_t maxBytes)
{
    MOHS_TRY(File file, File::open(path, UV_FS_O_RDONLY));

    // Sources are small, so a first read into the stack saves asking for the size.
    std::array<char, size_t{64} << 10> chunk; // NOLINT(*-member-init): only what was read is used
    uv_buf_t buffer = uv_buf_init(chunk.data(), chunk.size());
    std::string contents;
    while (true)
    {
        Request read;
        int count = uv_fs_read(nullptr, &read, file.descriptor(), &buffer, 1, -1, nullptr);
        MOHS_CHECK(check(count));
        if (count == 0)
            return contents;

        size_t size = contents.size() + static_cast<size_t>(count);
        if (Request stat; size == chunk.size() && uv_fs_fstat(nullptr, &stat, file.descriptor(), nullptr) == 0)
            size = std::max<size_t>(size, stat.statbuf.st_size);
        if (size > maxBytes)
            return fail("it is larger than the limit of {} MiB", maxBytes >> 20);
        if (contents.empty())
            contents.reserve(size);
        contents.append(chunk.data(), static_cast<size_t>(count));
    }
}

Result<std::string> readTextFile(const std::string& path, size_t maxBytes)
{
    MOHS_TRY(std::string text, readFile(path, maxBytes));
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
        return fail("it is UTF-16; save it as UTF-8");
    text.erase(0, text.size() - withoutBom(text).size());
    return text;
}

Result<> writeAll(int descriptor, std::string_view bytes)
{
    std::string masked;
    if (holdsKey(bytes))
        bytes = masked = maskKeys(bytes);
    while (!bytes.empty())
    {
        auto size = static_cast<unsigned>(std::min<size_t>(bytes.size(), size_t{1} << 30));
        uv_buf_t buffer = uv_buf_init(const_cast<char*>(bytes.data()), size); // NOLINT(*-data-usage)
        Request write;
        int count = uv_fs_write(nullptr, &write, descriptor, &buffer, 1, -1, nullptr);
        // A parent such as Node may hand down a pipe that does not block.
        if (count == UV_EAGAIN)
        {
            uv_sleep(1);
            continue;
        }
        MOHS_CHECK(check(count));
        bytes.remove_prefix(static_cast<size_t>(count));
    }
    return {};
}

Result<> createFile(const std::string& path, std::string_view contents)
{
    MOHS_CHECK(makeFolders(std::string(path::parent(path))));
    MOHS_TRY(File file, File::open(path, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL));
    return writeAll(file.descriptor(), contents);
}

Result<> writeFileAtomically(const std::string& path, std::string_view contents, Sync sync)
{
    static std::atomic<unsigned> drafts = 0;
    std::string draft =
        path::child(path::parent(path), format(".{}.{}-{}.tmp", path::name(path), uv_os_getpid(), ++drafts));
    Result<> written = writeDraft(draft, contents, sync != Sync::Never && inspectFile(path).kind != FileKind::Missing);
    if (Request rename; written)
        written = check(uv_fs_rename(nullptr, &rename, draft.c_str(), path.c_str(), nullptr));
    if (!written)
        std::ignore = removeFile(draft);
    return written;
}

Result<> makeFolders(const std::string& path)
{
    if (inspectFile(path).kind == FileKind::Folder)
        return {};
    if (path::parent(path) != path)
        MOHS_CHECK(makeFolders(std::string(path::parent(path))));

    Request request;
    int status = uv_fs_mkdir(nullptr, &request, path.c_str(), 0777, nullptr);
    return check(status == UV_EEXIST ? 0 : status);
}

Result<> moveFile(const std::string& from, const std::string& to)
{
    MOHS_CHECK(makeFolders(std::string(path::parent(to))));
    Request request;
    int status = uv_fs_rename(nullptr, &request, from.c_str(), to.c_str(), nullptr);
    if (status != UV_EXDEV)
        return check(status);
    MOHS_TRY(std::string contents, readFile(from));
    MOHS_CHECK(writeFileAtomically(to, contents));
    return removeFile(from);
}

Result<> removeFile(const std::string& path)
{
    Request request;
    return check(uv_fs_unlink(nullptr, &request, path.c_str(), nullptr));
}

void removeFolder(const std::string& path)
{
    std::error_code ignored;
    std::filesystem::remove_all(std::u8string(path.begin(), path.end()), ignored);
}

Result<> linkFolder(const std::string& target, const std::string& link)
{
    Request request;
    return check(uv_fs_symlink(nullptr, &request, target.c_str(), link.c_str(), UV_FS_SYMLINK_JUNCTION, nullptr));
}

Result<std::string> makeTemporaryFolder()
{
    std::array<char, 4096> parent{};
    size_t size = parent.size();
    MOHS_CHECK(check(uv_os_tmpdir(parent.data(), &size)));
    Request request;
    MOHS_CHECK(check(uv_fs_mkdtemp(nullptr, &request, format("{}/mohs-XXXXXX", parent.data()).c_str(), nullptr)));
    return realPath(request.path);
}

Result<std::string> realPath(const std::string& path)
{
    Request request;
    MOHS_CHECK(check(uv_fs_realpath(nullptr, &request, path.c_str(), nullptr)));
    return path::resolve("/", static_cast<const char*>(request.ptr));
}

Result<std::string> executablePath()
{
    std::string path(size_t{1} << 15, '\0');
    size_t size = path.size();
    if (int status = uv_exepath(path.data(), &size); status < 0)
        return fail("{}", uv_strerror(status));
    return path.substr(0, size);
}

Result<std::string> workingFolder()
{
    std::string folder(4096, '\0');
    size_t size = folder.size();
    if (int status = uv_cwd(folder.data(), &size); status < 0)
        return fail("cannot read the working folder: {}", uv_strerror(status));
    folder.resize(size);
    return path::resolve("/", folder);
}

} // namespace mohs
