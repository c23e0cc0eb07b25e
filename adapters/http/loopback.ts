/** Whether a URL's host name, or an address to listen on, is this machine alone. */
export const isLoopback = (host: string) => /^(localhost|127(\.\d+){3}|::1|\[::1\])$/i.test(host)
