/* Stands in for curl.exe: a download to a file, by the real libcurl and with its exit codes.
   An option that is not listed here is refused. */
#include <curl/curl.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

static const struct option OPTIONS[] = {
    {"fail", no_argument, NULL, 'f'},
    {"location", no_argument, NULL, 'L'},
    {"output", required_argument, NULL, 'o'},
    {"ssl-no-revoke", no_argument, NULL, 'R'},
    /* These change what is shown and how long curl persists, and have no effect here. */
    {"silent", no_argument, NULL, 's'},
    {"show-error", no_argument, NULL, 'S'},
    {"progress-bar", no_argument, NULL, '#'},
    {"retry", required_argument, NULL, 'r'},
    {"connect-timeout", required_argument, NULL, 't'},
    {0},
};

static size_t save(char *data, size_t size, size_t count, void *name) {
    static FILE *file; /* Like curl, make no file until something arrives. */
    if (!file) file = fopen(name, "wb");
    return file ? fwrite(data, size, count, file) : 0;
}

int main(int count, char **words) {
    CURL *curl = curl_easy_init();
    char *output = NULL;
    for (int option; (option = getopt_long(count, words, "fLo:sS#", OPTIONS, NULL)) != -1;) {
        if (option == '?') return CURLE_FAILED_INIT;
        if (option == 'f') curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
        if (option == 'L') curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
        if (option == 'R') curl_easy_setopt(curl, CURLOPT_SSL_OPTIONS, (long)CURLSSLOPT_NO_REVOKE);
        if (option == 'o') output = optarg;
    }
    if (!output || optind != count - 1) {
        fputs("This stand-in knows only: curl [OPTIONS] --output FILE URL\n", stderr);
        return CURLE_FAILED_INIT;
    }
    curl_easy_setopt(curl, CURLOPT_URL, words[optind]);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, save);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, output);
    CURLcode code = curl_easy_perform(curl);
    if (code) fprintf(stderr, "curl: (%d) %s\n", code, curl_easy_strerror(code));
    return code;
}
