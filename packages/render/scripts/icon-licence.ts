// The icon font's package declares the MIT License but ships no text, and the icons in it have licences of their own.

/** The sets of icons in Nerd Fonts 3.4, as that project lists them: name, licence and source on GitHub. */
const sets = [
  ["Codicons", "CC BY 4.0", "microsoft/vscode-codicons"],
  ["Devicons", "MIT", "devicons/devicon"],
  ["Extra glyphs from Hack", "MIT", "source-foundry/Hack"],
  ["Font Awesome", "CC BY 4.0", "FortAwesome/Font-Awesome"],
  ["Font Awesome Extension", "MIT", "AndreLZGava/font-awesome-extension"],
  ["Font Logos", "The Unlicense", "lukas-w/font-logos"],
  ["IEC Power Symbols", "MIT", "jloughry/Unicode"],
  ["Material Design Icons", "Apache 2.0", "Templarian/MaterialDesign-Font"],
  ["Octicons", "MIT", "primer/octicons"],
  ["Pomicons", "SIL OFL 1.1", "gabrielelana/pomicons"],
  ["Powerline Extra Symbols", "MIT", "ryanoasis/powerline-extra-symbols"],
  ["Powerline Symbols", "MIT", "powerline/powerline"],
  ["Seti UI", "MIT", "jesseweed/seti-ui"],
  ["Weather Icons", "SIL OFL 1.1", "erikflowers/weather-icons"],
] as const

/** The credits of the icon font, followed by the full text of some licences. */
export const iconLicence = (texts: ReadonlyArray<string>): string =>
  `nerd-icons.woff2 is PureNerdFont, unchanged. Copyright (c) 2023, azurity, under the MIT License:
https://github.com/azurity/pure-nerd-font

It holds the icons of Nerd Fonts, Copyright (c) 2014 Ryan L McIntyre: https://github.com/ryanoasis/nerd-fonts
That project scaled the sets below and moved them to new code points. Each is the copyright of its authors, under its
own licence, and a logo is its owner's trademark.

${sets.map(([name, licence, source]) => `${name.padEnd(25)}${licence.padEnd(15)}https://github.com/${source}`).join("\n")}

CC BY 4.0 is at https://creativecommons.org/licenses/by/4.0/ and The Unlicense at https://unlicense.org/.
The other licences follow.

${texts.join(`\n${"-".repeat(80)}\n\n`)}`
