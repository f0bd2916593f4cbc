// Relative URLs, so that the built files work from any folder of any static host.
export default { base: "./" };
