import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  publicDir: "web/static",
  logLevel: process.argv.includes("preview") ? "info" : "warn",
  appType: "mpa",
  preview: { cors: true },
  worker: { format: "es", rolldownOptions: { external: [/^node:/, "ws"] } },
  build: {
    target: ["chrome112", "firefox114", "safari16.4"],
    assetsInlineLimit: 0,
    modulePreload: false, // it would add <link> tags to a host's page
    reportCompressedSize: false,
    rolldownOptions: {
      input: { "mf-playground": "web/element.ts", site: "web/site/main.ts" },
      output: { entryFileNames: "[name].js" },
    },
  },
});
