/**
 * A URL's host as a socket takes it, which for IPv6 is without the brackets.
 * @param {URL} url
 */
exports.hostOf = (url) => url.hostname.replace(/^\[|\]$/g, "");
