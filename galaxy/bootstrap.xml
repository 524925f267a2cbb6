<tool id="dataome_bootstrap" name="dataome bootstrap" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>tests which pairs of datasets are significantly alike</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements" step="bootstrap"/>
    <command detect_errors="exit_code"><![CDATA[
        @PRELUDE@
        $link($blocks, 'blocks')
        #if $pool.signatures
            $link($pool.signatures, 'signatures')
        #end if
        #if $pool.standardized
            $link($pool.standardized, 'standardized')
        #end if
        dataome bootstrap blocks -o '$output'
            #for $file in $shared
                #if $file
                    --shared '$file'
                #end if
            #end for
            #if $pool.signatures
                --signatures signatures
            #end if
            #if $pool.standardized
                --standardized standardized
            #end if
            @BOOTSTRAP_OPTIONS@
    ]]></command>
    <inputs>
        <param name="blocks" type="data" format="tabular" multiple="true" label="Scores" help="From dataome cskl. Together they must hold every pair."/>
        <param argument="--shared" type="data" format="tabular" multiple="true" optional="true" label="Shared samples" help="From dataome shared-samples. These pairs are never linked."/>
        <section name="pool" title="Only for the published procedure">
            <param argument="--signatures" type="data_collection" collection_type="list" format="h5ad" optional="true" label="All the signatures"/>
            <param argument="--standardized" type="data_collection" collection_type="list" format="h5ad" optional="true" label="All the standardised datasets"/>
        </section>
        <expand macro="bootstrap_options"/>
    </inputs>
    <outputs>
        <data name="output" format="tabular" label="${tool.name} on ${on_string}: pairs"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="blocks" value="scores.tsv" ftype="tabular"/>
            <param name="shared" value="shared_samples.tsv" ftype="tabular"/>
            <output name="output">
                <assert_contents>
                    <has_n_lines n="37"/>
                    <has_line_matching expression="GSE59635\tGSE59654\t500(\t[^\t]+){4}\t(0\.00\d+|[\d.]+e-\d+)\t0\t.*"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="1">
            <param name="blocks" value="scores.tsv" ftype="tabular"/>
            <section name="pool">
                <param name="signatures">
                    <expand macro="studies" suffix="signatures.h5ad" ftype="h5ad"/>
                </param>
                <param name="standardized">
                    <expand macro="studies" suffix="standardized.h5ad" ftype="h5ad"/>
                </param>
            </section>
            <section name="options">
                <param name="draws" value="10"/>
                <param name="published" value="true"/>
            </section>
            <output name="output">
                <assert_contents>
                    <has_n_lines n="37"/>
                    <has_line_matching expression="GSE59635\tGSE59654\t500(\t[^\t]*){3}\t[\d.e-]+\t[\d.e-]+\t.*"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Any two expression datasets are somewhat alike. This tool asks whether a pair is more alike than the rest of the collection
leads one to expect, so it works best with many datasets of several kinds.

It adds three columns to the scores: ``similarity`` (higher is closer), ``p``, and ``q``, which is corrected for the number of
pairs. Where a pair could not be tested they are empty, and ``note`` says why. Give the result to *dataome build-network*.
    ]]></help>
    <citations>
        <expand macro="cite_cskl"/>
    </citations>
</tool>
