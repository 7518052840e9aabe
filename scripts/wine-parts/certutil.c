/* Stands in for `certutil -hashfile FILE SHA256`. Wine's certutil does nothing. */
#include <stdio.h>
#include <windows.h>

#include <bcrypt.h>

int wmain(int count, wchar_t **words) {
    if (count != 4 || _wcsicmp(words[1], L"-hashfile") || _wcsicmp(words[3], L"SHA256")) {
        fputs("This stand-in knows only: certutil -hashfile FILE SHA256\n", stderr);
        return 1;
    }
    FILE *file = _wfopen(words[2], L"rb");
    if (!file) {
        puts("CertUtil: -hashfile command FAILED: 0x80070002 (WIN32: 2 ERROR_FILE_NOT_FOUND)");
        puts("CertUtil: The system cannot find the file specified.");
        return 0x80070002;
    }
    BCRYPT_ALG_HANDLE algorithm;
    BCRYPT_HASH_HANDLE hash;
    static UCHAR block[65536], digest[32];
    BCryptOpenAlgorithmProvider(&algorithm, BCRYPT_SHA256_ALGORITHM, NULL, 0);
    BCryptCreateHash(algorithm, &hash, NULL, 0, NULL, 0, 0);
    for (size_t size; (size = fread(block, 1, sizeof block, file));)
        BCryptHashData(hash, block, size, 0);
    BCryptFinishHash(hash, digest, sizeof digest, 0);

    static char name[32768];
    WideCharToMultiByte(CP_OEMCP, 0, words[2], -1, name, sizeof name, NULL, NULL);
    printf("SHA256 hash of %s:\n", name);
    for (size_t i = 0; i < sizeof digest; i++) printf("%02x", digest[i]);
    puts("\nCertUtil: -hashfile command completed successfully.");
    return 0;
}
