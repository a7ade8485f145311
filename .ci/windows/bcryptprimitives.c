// Rust takes its random bytes from this DLL, which Windows 10 has and Wine 8 lacks. It goes into Wine, never an archive.
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) { return RtlGenRandom(bytes, (ULONG)count); }
