title: Margin Losses
author: The pymargins contributors
copyright: "2026"
only_build_toc_files: true
exclude_patterns: [".*", ".*/**", _build, my-work, "**.ipynb_checkpoints"]

execute:
  # A cached notebook would keep passing after the package breaks.
  execute_notebooks: force
  timeout: 120
  stderr_output: error

parse:
  myst_enable_extensions: [colon_fence, dollarmath]

sphinx:
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx_proof
    - sphinx-mathjax-offline
  local_extensions:
    tools.extension: .
  config:
    language: en
    numfig_format: {figure: "Figure %s."}
    html_static_path: [book/_static]
    html_css_files: [course.css]
    html_context: {default_mode: auto}
    html_theme_options:
      # Anything here shows the search twice and disables the mobile menu.
      navbar_persistent: []
      home_page_in_toc: true
      use_download_button: true
      use_repository_button: false
    nb_render_markdown_format: myst
    nb_execution_raise_on_error: true
    nb_execution_show_tb: true
    nb_merge_streams: true
    autodoc_typehints: none
    autodoc_member_order: bysource
    default_role: code
