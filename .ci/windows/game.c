// A game for Windows in which every wave leaks one enemy. It starts a child that never ends by itself.
// Usage: game.exe answer|crash|hang [ARGUMENT...]. It writes its arguments to arguments.txt, one a line.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <winsock2.h>
#include <windows.h>

enum { CRASHED = 3, BROKEN = 4 };

static SOCKET link = INVALID_SOCKET;

static int next_byte(void) {
    unsigned char byte;
    if (link == INVALID_SOCKET) return getchar();
    return recv(link, (char *)&byte, 1, 0) == 1 ? byte : EOF;
}

static int read_line(char *line, size_t size) {
    size_t length = 0;
    int byte;
    while ((byte = next_byte()) != EOF && byte != '\n' && length + 1 < size) line[length++] = (char)byte;
    line[length] = 0;
    return byte == '\n';
}

static void write_text(const char *text) {
    if (link != INVALID_SOCKET) send(link, text, (int)strlen(text), 0);
    else fputs(text, stdout), fflush(stdout);
}

static void call(const char *port) {
    WSADATA library;
    WSAStartup(MAKEWORD(2, 2), &library);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons((u_short)atoi(port))};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    link = socket(AF_INET, SOCK_STREAM, 0);
    if (connect(link, (struct sockaddr *)&address, sizeof address)) exit(BROKEN);
    write_text(getenv("WAVEWRIGHT_TOKEN"));
    write_text("\n");
}

// The child inherits our output, and so holds it open after a crash.
static void start_straggler(void) {
    char program[MAX_PATH], command[MAX_PATH + 16];
    GetModuleFileNameA(NULL, program, sizeof program);
    snprintf(command, sizeof command, "\"%s\" straggle", program);
    STARTUPINFOA startup = {.cb = sizeof startup};
    PROCESS_INFORMATION child;
    if (!CreateProcessA(program, command, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child)) exit(BROKEN);
}

int main(int count, char **arguments) {
    static char line[1 << 20];
    const char *mode = count > 1 ? arguments[1] : "answer";
    if (!strcmp(mode, "straggle")) Sleep(INFINITE);
    start_straggler();
    FILE *record = fopen("arguments.txt", "wb");
    if (!record) return BROKEN;
    for (int index = 1; index < count; index++) fprintf(record, "%s\n", arguments[index]);
    fclose(record);

    if (getenv("WAVEWRIGHT_PORT")) call(getenv("WAVEWRIGHT_PORT"));
    read_line(line, sizeof line);
    if (!strcmp(mode, "crash")) return fputs("out of cheese\n", stderr), CRASHED;
    if (!strcmp(mode, "hang")) Sleep(INFINITE);
    while (read_line(line, sizeof line)) {
        char answer[64];
        long id = 0;
        // Enemies and towers have ids too, but theirs are text.
        for (char *at = line; !id && (at = strstr(at, "\"id\":")); at++) sscanf(at, "\"id\":%ld", &id);
        snprintf(answer, sizeof answer, "{\"id\": %ld, \"waves\": [", id);
        write_text(answer);
        const char *comma = "";
        for (char *at = line; (at = strstr(at, "\"number\":")); at++, comma = ",") {
            write_text(comma);
            write_text("{\"leaks\": 1, \"gold\": 0}");
        }
        write_text("]}\n");
    }
    return 0;
}
