title: Predictive Inference
author: the predinf_lite contributors
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [".*", _build, build, docs, tests, benchmarks, predinf_lite, "**.ipynb_checkpoints"]

execute:
  execute_notebooks: cache
  timeout: 300
  stderr_output: error

parse:
  myst_enable_extensions: [colon_fence, dollarmath, deflist]

html:
  extra_footer: "Text and figures: CC BY 4.0. Code: MIT."

launch_buttons:
  binderhub_url: ""

sphinx:
  extra_extensions:
    - sphinx.ext.mathjax
    - sphinx-mathjax-offline
    - sphinx_exercise
  local_extensions:
    site_setup: book/_tools
  recursive_update: true
  config:
    language: en
    myst_heading_anchors: 3
    nb_merge_streams: true
    nb_execution_show_tb: true
    nb_code_prompt_show: "Show the {type}"
    nb_code_prompt_hide: "Hide the {type}"
    html_static_path: [book/_static]
    html_css_files: [book.css]
    html_theme_options:
      navbar_persistent: []
      logo: {text: Predictive Inference}
      pygments_light_style: a11y-high-contrast-light
      pygments_dark_style: a11y-high-contrast-dark
