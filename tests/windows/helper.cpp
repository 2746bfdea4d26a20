// Windows programs that the tests need under Wine. Its file's name says which one it is.

#include <windows.h>

#include <fcntl.h>
#include <io.h>
#include <wincrypt.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

namespace
{

namespace fs = std::filesystem;

std::string contentsOf(const fs::path& file)
{
    std::ostringstream text;
    text << std::ifstream(file, std::ios::binary).rdbuf();
    return text.str();
}

void start(const wchar_t* program, std::wstring commandLine)
{
    STARTUPINFOW startup{.cb = sizeof(startup)};
    PROCESS_INFORMATION process{};
    CreateProcessW(program, commandLine.data(), nullptr, nullptr, FALSE, 0, nullptr, nullptr, &startup, &process);
}

/// Runs the host's real git. Wine can start a Unix program, but gives it no pipes and cannot wait for it.
int git()
{
    fs::path folder =
        fs::path(L"Z:/tmp") / (L"mohs-git-" + std::to_wstring(GetCurrentProcessId()) + std::to_wstring(GetTickCount()));
    fs::create_directories(folder);
    std::wstring arguments = GetCommandLineW();
    arguments.erase(0, arguments.find(L' '));
    start(
        L"Z:\\bin\\sh",
        LR"(sh -c "PATH=/usr/bin:/usr/local/bin git \"$@\" >$0/out 2>$0/err; echo $? >$0/draft; /bin/mv $0/draft $0/code" )" +
            folder.generic_wstring().substr(2) + arguments
    );
    while (!fs::exists(folder / "code"))
        Sleep(5);
    _setmode(1, _O_BINARY);
    std::cout << contentsOf(folder / "out");
    std::cerr << contentsOf(folder / "err");
    int code = std::stoi(contentsOf(folder / "code"));
    fs::remove_all(folder);
    return code;
}

/// A host that ends at once, and leaves behind a child that grows a file for half a minute.
int leaveChild(const wchar_t* self, bool isChild)
{
    for (int beat = 0; isChild && beat < 600; ++beat, Sleep(50))
        std::ofstream("beats", std::ios::app) << '.';
    if (!isChild)
        start(self, L"lune child");
    while (!fs::exists("beats"))
        Sleep(5);
    return 1;
}

/// Makes the Wine prefix trust a DER certificate.
int trust(const fs::path& file)
{
    std::string der = contentsOf(file);
    HCERTSTORE store = CertOpenStore(CERT_STORE_PROV_SYSTEM_REGISTRY_W, 0, 0, CERT_SYSTEM_STORE_LOCAL_MACHINE, L"Root");
    bool isAdded = CertAddEncodedCertificateToStore(
        store, X509_ASN_ENCODING, reinterpret_cast<const BYTE*>(der.data()), der.size(), CERT_STORE_ADD_ALWAYS, nullptr
    );
    return CertCloseStore(store, 0) && isAdded ? 0 : 1;
}

} // namespace

int wmain(int argc, wchar_t** argv)
{
    std::vector<wchar_t> self(MAX_PATH);
    GetModuleFileNameW(nullptr, self.data(), MAX_PATH);
    fs::path name = fs::path(self.data()).stem();
    if (name == "git")
        return git();
    return name == "trust" ? trust(argv[1]) : leaveChild(self.data(), argc == 2 && std::wstring(argv[1]) == L"child");
}
